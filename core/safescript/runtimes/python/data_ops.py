# Ops on text, records and arrays.

import re as _re
import urllib.parse as _urls

from .context import _fail, _Record, _Value
from .expressions import _equal
from .regex import _regex
from .text import _SURROGATE, _text, _units, _whole
from .values import _MISSING, _as_record, _bare, _is_absent, _record, _string, _truth


def _includes(haystack: _Value, needle: _Value) -> list[_Value]:
    if isinstance(haystack, list):
        return [True in (_equal(element, needle) for element in haystack)]
    return [_units(_text(needle, "The `needle`")) in _units(_string(haystack, "The `haystack`"))]


def _replace(haystack: str, needle: str, replacement: str, every: _Value) -> list[_Value]:
    if not needle:
        _fail("The `needle` of stringReplace must not be empty")
    text, sought = _units(haystack), _units(needle)

    def expand(found: _re.Match[str]) -> str:
        def meaning(sign: _re.Match[str]) -> str:
            if sign[1] in "$&":
                return "$" if sign[1] == "$" else sought
            return text[: found.start()] if sign[1] == "`" else text[found.end() :]

        return _re.sub("[$]([$&`'])", meaning, replacement)

    count = 0 if every is None or _truth(every) else 1
    return [_whole(_re.sub(_re.escape(sought), expand, text, count=count)), text.count(sought)]


def _match(text: str, pattern: str) -> list[_Value]:
    found = _regex(pattern).search(_units(text))
    groups = found.groups() if found else ()
    return [found is not None, [_MISSING if group is None else _whole(group) for group in groups]]


def _split(text: str, delimiter: str) -> list[_Value]:
    parts = _units(text).split(_units(delimiter)) if delimiter else list(_units(text))
    return [[_whole(part) for part in parts]]


def _url_encode(text: str) -> list[_Value]:
    if _SURROGATE.search(text):
        _fail("urlEncode cannot encode a lone surrogate")
    return [_urls.quote(text, safe="!'()*")]


def _pick(record: _Record, keys: list[_Value]) -> list[_Value]:
    wanted = {_bare(key) for key in keys if isinstance(_bare(key), str)}
    return [{key: value for key, value in record.items() if key in wanted}]


def _merge(a: _Value, b: _Value, objects: _Value) -> list[_Value]:
    records = [
        _as_record(r, "An input") for r in [a, b, *(objects or [])] if not _is_absent(_bare(r))
    ]
    return [_record({key: value for record in records for key, value in record.items()})]


def _assert(condition: bool, message: _Value) -> list[_Value]:
    if condition:
        return [True]
    text = "" if isinstance(message, dict | None) else _text(message, "A message")
    _fail(text or "assertion failed")
