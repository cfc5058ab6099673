"""The errors that the client raises: one class for each thing that a caller might do about it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from sandglass.call_history import CallRecord
from sandglass.results import LogLine, Usage
from sandglass.v1 import execution_pb2
from sandglass.v1.program_pb2 import Failure


@dataclass
class Aftermath:
    """What a run had done by the time that it failed."""

    logs: list[LogLine] = field(default_factory=list)
    usage: Usage | None = None
    call_previews: Sequence[execution_pb2.CallRecord] = ()
    calls: Callable[[], list[CallRecord]] = list
    snapshot: Callable[[], bytes | None] = lambda: None


def _headline(failure: Failure) -> str:
    if not failure.HasField("location"):
        return f"{failure.code}: {failure.message}"
    place = failure.location
    file = place.file and f"{place.file}:"
    return f"{failure.code} {file}{place.line}:{place.column}: {failure.message}"


class SandglassError(Exception):
    """
    Attributes:
        code: One of the protocol's failure codes, or `approval`.
        failure: The message, place, line of source and call stack, and whether to retry.
        usage: None if the run ended without word from the server.
        call_previews: The server's list of the run's calls, cut short and with secrets redacted.
    """

    def __init__(self, failure: Failure, aftermath: Aftermath | None = None) -> None:
        super().__init__(_headline(failure))
        self._aftermath = aftermath or Aftermath()
        self.code = failure.code
        self.failure = failure
        self.logs = self._aftermath.logs
        self.usage = self._aftermath.usage
        self.call_previews = self._aftermath.call_previews

    @property
    def calls(self) -> list[CallRecord]:
        """The calls that tools were given, in full. Pass them as `reuse` to a corrected program."""
        return self._aftermath.calls()

    @property
    def snapshot(self) -> bytes | None:
        """For `resume`, if the run was durable. It holds all that the program saw."""
        return self._aftermath.snapshot()


class ProgramError(SandglassError):
    """The program is at fault: `syntax`, `unsupported`, `check`, `import` or `runtime`."""


class PolicyError(SandglassError):
    """A policy refused the program, or the server refused the credentials: `policy`."""


class QuotaError(SandglassError):
    """`fuel`, `memory`, `deadline` or `limit`."""


class UnavailableError(SandglassError):
    """`unavailable` or `overloaded`, after the client's own retries."""


class NeedsApproval(Exception):
    """A tool raises this, before it acts, to put the run aside until somebody has decided."""


class OutcomeUnknown(Exception):
    """A tool raises this if it cannot tell whether it has acted. The program gets the error, and a
    rerun's same call is `repeated`."""


@dataclass(frozen=True)
class PendingCall:
    """A call whose tool raised `NeedsApproval`."""

    name: str
    args: list[Any]
    idempotency_key: str
    reason: str


class ApprovalRequired(SandglassError):
    """The run is put aside. Store `snapshot`, and resume with a decision on each of `pending`."""

    def __init__(self, pending: list[PendingCall], aftermath: Aftermath) -> None:
        names = ", ".join(dict.fromkeys(call.name for call in pending))
        super().__init__(Failure(code="approval", message=f"{names} needs approval"), aftermath)
        self.pending = pending

    @property
    def snapshot(self) -> bytes:
        return super().snapshot or b""


_CLASSES: dict[str, type[SandglassError]] = {
    **dict.fromkeys(["syntax", "unsupported", "check", "import", "runtime"], ProgramError),
    "policy": PolicyError,
    **dict.fromkeys(["fuel", "memory", "deadline", "limit"], QuotaError),
    **dict.fromkeys(["unavailable", "overloaded"], UnavailableError),
}


def error_of(failure: Failure, aftermath: Aftermath | None = None) -> SandglassError:
    return _CLASSES.get(failure.code, SandglassError)(failure, aftermath)


def new_error(code: str, message: str) -> SandglassError:
    return error_of(Failure(code=code, message=message))


def message_of(error: BaseException) -> str:
    """An exception's words, without its traceback, as valid Unicode."""
    # A KeyError's own text is only the key.
    text = repr(error) if isinstance(error, KeyError) else str(error) or type(error).__name__
    return text.encode(errors="replace").decode()
