# Expressions.

import asyncio as _asyncio
import inspect as _inspect
import math as _math
import operator as _operator
import typing as _typing

from .context import ExecutionContext, _Arguments, _fail, _Function, _Value
from .text import _whole
from .values import (
    _MISSING,
    _UNASSIGNED,
    _array,
    _bare,
    _is_numeric,
    _kind,
    _number,
    _StandIn,
    _truth,
)


def _parameter(value: _Value, name: str, fallback: _Value = _MISSING) -> _Value:
    if value is _MISSING and fallback is _MISSING:
        _fail(f"`{name}` has no value: its argument is missing")
    return fallback if value is _MISSING else value


def _assigned(value: _Value, name: str) -> _Value:
    if value is _UNASSIGNED:
        _fail(f"`{name}` has no value: its branch was not taken")
    return value


def _field(base: _Value, key: str) -> _Value:
    if isinstance(base, _StandIn) and key not in base:
        base = _bare(base)
    if isinstance(base, list):
        return len(base) if key == "length" else _MISSING
    if not isinstance(base, dict):
        _fail(f"Cannot read the field `{key}` of a value that is {_kind(base)}")
    return base.get(key, _MISSING)


def _index(base: _Value, index: _Value) -> _Value:
    elements, position = _array(base, "The value before `[`"), _number(index, "An index")
    present = 0 <= position < len(elements) and position.is_integer()
    return elements[int(position)] if present else _MISSING


def _equal(left: _Value, right: _Value) -> bool:
    a, b = _bare(left), _bare(right)
    return a is b if isinstance(a, list | dict) else _kind(a) == _kind(b) and bool(a == b)


def _divide(a: float, b: float) -> float:
    return a / b if b else a * _math.copysign(_math.inf, b)


def _remainder(a: float, b: float) -> float:
    return _math.fmod(a, b) if b and _math.isfinite(a) else _math.nan


_ARITHMETIC: dict[str, _typing.Callable[[float, float], _Value]] = {
    "+": _operator.add,
    "-": _operator.sub,
    "*": _operator.mul,
    "/": _divide,
    "%": _remainder,
    "<": _operator.lt,
    ">": _operator.gt,
    "<=": _operator.le,
    ">=": _operator.ge,
}


def _unary(operator: str, operand: _Value) -> _Value:
    return not _truth(operand) if operator == "!" else -_number(operand, "The operand of `-`")


def _binary(left: _Value, operator: str, right: _Value) -> _Value:
    if operator in ("==", "!="):
        return _equal(left, right) == (operator == "==")
    a, b = _bare(left), _bare(right)
    if operator == "+" and isinstance(a, str) and isinstance(b, str):
        return _whole(a + b)
    if not (_is_numeric(a) and _is_numeric(b)):
        _fail(f"`{operator}` cannot take {_kind(a)} and {_kind(b)}")
    return _ARITHMETIC[operator](_number(a, ""), _number(b, ""))


def _arrange(count: int, written: _Arguments) -> list[_Value]:
    values = {pair[0]: pair[1] for pair in written}
    return [values.get(position, _MISSING) for position in range(count)]


async def _call(ctx: ExecutionContext, callee: _Function, written: _Arguments) -> _Value:
    return await callee(ctx, *_arrange(callee.__code__.co_argcount - 1, written))


async def _map(ctx: ExecutionContext, callee: _Function, overlap: bool, array: _Value) -> _Value:
    """If the calls overlap, the failure that is reported has the lowest index."""
    elements = _array(array, "The last argument of map or filter")
    if not overlap:
        return [await callee(ctx, element) for element in elements]
    results = await _asyncio.gather(*(callee(ctx, e) for e in elements), return_exceptions=True)
    for result in results:
        if isinstance(result, BaseException):
            raise result
    return list(results)


async def _filter(ctx: ExecutionContext, callee: _Function, overlap: bool, array: _Value) -> _Value:
    verdicts = await _map(ctx, callee, overlap, array)
    return [element for i, element in enumerate(_bare(array)) if _truth(verdicts[i])]


async def _reduce(ctx: ExecutionContext, callee: _Function, total: _Value, array: _Value) -> _Value:
    for element in _array(array, "The last argument of reduce"):
        total = await callee(ctx, total, element)
    return total


async def _settled(value: _Value) -> _Value:
    return await value if _inspect.isawaitable(value) else value
