# Values. An int beyond 2**53 keeps its digits, and any other number acts as a double.

import decimal as _decimal
import re as _re

from .context import _fail, _Record, _Value

_MISSING: _Value = object()
_UNASSIGNED: _Value = object()


class _StandIn(dict[str, _Value]):
    """An op's result that stands for its first field."""


def _bare(value: _Value) -> _Value:
    return next(iter(value.values())) if isinstance(value, _StandIn) else value


def _is_absent(value: _Value) -> bool:
    return value is None or value is _MISSING


def _is_numeric(value: _Value) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _truth(value: _Value) -> bool:
    value = _bare(value)
    if isinstance(value, list | dict):
        return True
    return value is not _MISSING and value == value and bool(value)


def _kind(value: _Value) -> str:
    kinds = [(bool, "a boolean"), (str, "a string"), (list, "an array"), (dict, "a record")]
    if _is_absent(value):
        return "null" if value is None else "missing"
    return next((name for kind, name in kinds if isinstance(value, kind)), "a number")


def _require(value: _Value, kind: str, what: str) -> _Value:
    if _kind(value) != kind:
        _fail(f"{what} must be {kind}, but it is {_kind(value)}")
    return value


def _string(value: _Value, what: str) -> str:
    return str(_require(_bare(value), "a string", what))


def _number(value: _Value, what: str) -> float:
    value = _require(_bare(value), "a number", what)
    return float(_decimal.Decimal(value) if abs(value) > 1e308 else value)


def _array(value: _Value, what: str) -> _Value:
    return _require(_bare(value), "an array", what)


def _as_record(value: _Value, what: str) -> _Value:
    return _bare(value) if isinstance(_bare(value), dict) else _require(value, "a record", what)


def _record(fields: _Record) -> _Record:
    """Keys that are array indices come first, in ascending order."""
    indices = [key for key in fields if _re.fullmatch("0|[1-9][0-9]{0,9}", key)]
    first = {key: None for key in sorted(indices, key=int) if int(key) < 2**32 - 1}
    return {**first, **fields} if first else fields
