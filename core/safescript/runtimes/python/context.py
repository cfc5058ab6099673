# What callers see, and the types that the rest is written in.

import dataclasses as _dataclasses
import typing as _typing

_Value: _typing.TypeAlias = _typing.Any
_Record: _typing.TypeAlias = dict[str, _Value]
# Arguments in the order they were written, each with its position; -1 drops one.
_Arguments: _typing.TypeAlias = list[list[_Value]]
_Function: _typing.TypeAlias = _typing.Callable[..., _typing.Awaitable[_Value]]


@_dataclasses.dataclass
class ExecutionContext:
    # An aiohttp.ClientSession. Without one, each request opens its own.
    fetch: _Value = None
    # The custom ops, by name. Each takes a dict, and may be a coroutine function.
    tools: dict[str, _typing.Callable[[_Record], _Value]] = _dataclasses.field(default_factory=dict)


class SafescriptError(Exception):
    pass


def _fail(message: str) -> _typing.NoReturn:
    raise SafescriptError(message)
