# The edges of a run. A type is "string", "number", "boolean", [T], {field: T} or None.

import json as _json
import math as _math

from .context import ExecutionContext, _fail, _Function, _Record, _Value
from .expressions import _settled
from .values import _MISSING, _bare, _kind, _record, _require


def _admit(value: _Value, declared: _Value, path: str) -> _Value:
    if declared is not None:
        kind = f"a {declared}" if isinstance(declared, str) else _kind(declared)
        _require(value, kind, f"The argument `{path}`")
    if isinstance(value, list):
        element_type = declared[0] if declared else None
        return [_admit(element, element_type, f"{path}[{i}]") for i, element in enumerate(value)]
    if not isinstance(value, dict):
        return value
    types = declared or {}
    fields = {**value, **{key: value.get(key, _MISSING) for key in types}}
    return _record({k: _admit(v, types.get(k), f"{path}.{k}") for k, v in fields.items()})


def _leave(value: _Value, declared: _Value) -> _Value:
    """The value as its JSON would read, with op results shaped as the type asks."""
    if isinstance(declared, str | list):
        value = _bare(value)
    if isinstance(value, list):
        return [_leave(e, declared[0] if isinstance(declared, list) else None) for e in value]
    if isinstance(value, dict):
        types = declared if isinstance(declared, dict) else {}
        return {k: _leave(v, types.get(k)) for k, v in value.items() if v is not _MISSING}
    if isinstance(value, float) and value.is_integer() and abs(value) <= 2**53:
        return int(value)
    unwritable = value is _MISSING or (isinstance(value, float) and not _math.isfinite(value))
    return None if unwritable else value


async def _enter(ctx: ExecutionContext, callee: _Function, declared: str, args: _Record) -> _Value:
    """`declared` is the JSON of each parameter's name and type, and of the return type."""
    parameters, return_type = _json.loads(declared)
    values = [_admit(args[n], kind, n) if n in args else _MISSING for n, kind in parameters]
    return _leave(await callee(ctx, *values), return_type)


async def _tool(ctx: ExecutionContext, name: str, fields: _Record) -> _Value:
    if name not in ctx.tools:
        _fail(f"The context has no tool `{name}`")
    plain = _leave({key: _bare(value) for key, value in fields.items()}, None)
    return _admit(await _settled(ctx.tools[name](plain)), None, name)
