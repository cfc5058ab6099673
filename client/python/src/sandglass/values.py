"""Values as they cross to and from a program: JSON, with integers that are never rounded."""

import dataclasses
import datetime
import enum
import json
import math
import uuid
from collections.abc import Mapping
from typing import Any


def read_json(text: str) -> Any:
    """Empty text, which is the program's `undefined`, is None."""
    return json.loads(text) if text else None


def _plain_form(value: Any) -> object:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, uuid.UUID):
        return str(value)
    if hasattr(value, "model_dump"):  # Pydantic's models.
        return value.model_dump(mode="json", by_alias=True)
    raise TypeError(f"an instance of {type(value).__name__}")


def _raise_at_fault(value: object, path: str, enclosing: list[int]) -> None:
    def refusal(what: object) -> TypeError:
        return TypeError(f"JSON cannot carry {what}, at {path}")

    if isinstance(value, float) and not math.isfinite(value):
        raise refusal(json.dumps(value))
    if value is None or isinstance(value, str | int | float):
        return
    if id(value) in enclosing:
        raise refusal("a cycle")
    members: list[tuple[str, object]]
    if isinstance(value, dict):
        members = [(f".{key}", member) for key, member in value.items()]
    elif isinstance(value, list | tuple):
        members = [(f"[{index}]", element) for index, element in enumerate(value)]
    else:
        try:
            members = [("", _plain_form(value))]
        except TypeError as error:
            raise refusal(error) from None
    for step, member in members:
        _raise_at_fault(member, path + step, [*enclosing, id(value)])


_ENCODER = json.JSONEncoder(separators=(",", ":"), allow_nan=False, default=_plain_form)


def write_json(value: object) -> str:
    """What JSON cannot carry is a TypeError that names the path to it."""
    try:
        return _ENCODER.encode(value)
    except (TypeError, ValueError):
        _raise_at_fault(value, "value", [])
        raise
