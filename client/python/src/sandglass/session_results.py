"""What a session's methods return."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from sandglass.errors import SandglassError, error_of
from sandglass.results import Usage, enum_word
from sandglass.v1 import session_pb2
from sandglass.v1.execution_pb2 import Call
from sandglass.values import read_json


@dataclass(frozen=True)
class OpaqueValue:
    """Stands for a value that is not plain data, such as a function or a Map."""

    type: str
    text: str


def value_of(value: session_pb2.InspectedValue) -> Any:
    if value.type in ("", "undefined", "uninitialized"):
        return None
    if value.type == "number":
        return float(value.text)
    return read_json(value.json) if value.json else OpaqueValue(value.type, value.text)


def _scope_of(variables: Iterable[session_pb2.Variable]) -> dict[str, Any]:
    return {variable.name: value_of(variable.value) for variable in variables}


@dataclass(frozen=True)
class FfiRequest:
    call_id: int
    name: str
    args: list[Any]
    repeated: bool
    """It was open in the snapshot that the session continues from: it may have taken effect."""

    @classmethod
    def of(cls, call: Call) -> Self:
        return cls(call.call_id, call.name, read_json(call.args_json), call.repeated)


@dataclass(frozen=True)
class SessionRunResult:
    status: str
    """`done`, `running`, `ffi` or `error`."""
    instruction: int = 0
    fuel_remaining: int = 0
    pause: str | None = None
    """If it is running, why it stopped: `fuel`, `breakpoint`, `step` or `timer`."""
    wake_after_ms: int | None = None
    request: FfiRequest | None = None
    error: SandglassError | None = None
    value_text: str = ""
    """If it is done: the last chunk's value, as a REPL shows it."""

    @classmethod
    def of(cls, run: session_pb2.RunResult) -> Self:
        return cls(
            enum_word(session_pb2.SessionStatus, run.status),
            run.instruction,
            run.fuel_remaining,
            enum_word(session_pb2.PauseReason, run.pause) or None,
            run.wake_after_ms if run.HasField("wake_after_ms") else None,
            FfiRequest.of(run.request) if run.HasField("request") else None,
            error_of(run.error) if run.HasField("error") else None,
            run.value_text,
        )


@dataclass(frozen=True)
class StackFrame:
    function: str
    chunk: int
    line: int
    locals: dict[str, Any]


@dataclass(frozen=True)
class SessionState:
    status: str
    instruction: int
    instruction_count: int
    scope: dict[str, Any]
    pending: list[Any]
    """The intermediate values of an unfinished statement."""
    call_stack_depth: int
    frames: list[StackFrame]
    """Innermost first."""
    requests: list[FfiRequest]
    """Every call that is unanswered."""
    usage: Usage

    @classmethod
    def of(cls, state: session_pb2.SessionState) -> Self:
        frames = [
            StackFrame(frame.function, frame.chunk, frame.location.line, _scope_of(frame.locals))
            for frame in state.frames
        ]
        return cls(
            enum_word(session_pb2.SessionStatus, state.status),
            state.instruction,
            state.instruction_count,
            _scope_of(state.scope),
            [value_of(value) for value in state.pending],
            state.call_stack_depth,
            frames,
            [FfiRequest.of(call) for call in state.requests],
            Usage.of(state.usage),
        )
