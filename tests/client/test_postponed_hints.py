"""Code mode's typed functions, in a module whose annotations are postponed."""

from __future__ import annotations

import datetime
from dataclasses import KW_ONLY, dataclass, field
from typing import Annotated, ClassVar, NotRequired, Required, TypedDict

from harness import CommandTest
from sandglass import CodeMode, Sandglass


class Query(TypedDict):
    text: str
    limit: NotRequired[int]
    page: Annotated[NotRequired[int], "From 1."]


class Filter(TypedDict, total=False):
    owner: Required[str]
    tag: str


@dataclass
class Parcel:
    unit: ClassVar[str]
    weight: int
    _: KW_ONLY
    count: int = 1
    total: int = field(init=False)

    def __post_init__(self):
        self.total = self.weight * self.count


def find(query: Query, only: Filter) -> str:
    return f"{query} {only}"


def weigh(parcel: Parcel) -> int:
    return parcel.total


def keys(names: dict[int, str], days: dict[datetime.date, int], texts: dict[str, int]) -> str:
    return repr([*names, *days, *texts])


class PostponedHints(CommandTest):
    def setUp(self):
        super().setUp()
        client = self.enterContext(Sandglass(self.server().address))
        self.code_mode = CodeMode(client, [find, weigh, keys])

    def assert_says(self, call, words):
        self.assertIn(words, self.code_mode.execute({"code": f"Tools.{call}"}).text)

    def test_required_and_not_required(self):
        for declared in ["text: string", "limit?: number", "page?: number", "owner: string"]:
            self.assertIn(declared, self.code_mode.declarations)
        query = "query: { text: 'a' }"
        self.assert_says(f"find({{ {query}, only: {{ owner: 'b' }} }})", "{'owner': 'b'}")
        self.assert_says(f"find({{ {query}, only: {{}} }})", "input.only.owner is missing")

    def test_annotations_of_a_dataclass_that_are_not_arguments(self):
        result = self.code_mode.execute({"code": "Tools.weigh({ parcel: {weight: 3, count: 4} })"})
        self.assertEqual(result.text, "12")

    def test_keys_take_their_hinted_type(self):
        others = "days: { '2030-01-31': 1 }, texts: { 2: 2 }"
        converted = "[1, datetime.date(2030, 1, 31), '2']"
        self.assert_says(f"keys({{ names: {{ 1: 'x' }}, {others} }})", converted)
        refusal = 'the key "one" of input.names must be of type integer'
        self.assert_says(f"keys({{ names: {{ one: 'x' }}, {others} }})", refusal)
