"""Hands a run's calls to its tools, each once."""

import asyncio
import contextvars
import functools
import inspect
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from sandglass.call_history import CallHistory, CallRecord
from sandglass.errors import NeedsApproval, OutcomeUnknown, PendingCall, message_of
from sandglass.threads import in_thread
from sandglass.v1.execution_pb2 import Call, Reply
from sandglass.values import read_json, write_json

Tools = Mapping[str, Callable[..., Any]]
"""By the names that programs use. A plain function gets a thread, and an async one a task."""


@dataclass(frozen=True)
class Blocking:
    """Wraps a tool whose value the program gets at once, rather than as a promise."""

    function: Callable[..., Any]

    def __call__(self, *args: Any) -> Any:
        return self.function(*args)


@dataclass(frozen=True, eq=False)
class ToolCall:
    name: str
    idempotency_key: str
    """Unique across runs, and the same after a resume."""
    repeated: bool
    """A tool has had this call, under this key, and gave no answer: it may have taken effect."""
    approved: bool
    """The run was resumed with this call approved."""
    cancelled: threading.Event = field(default_factory=threading.Event)
    """Set if the run ends before the tool does. An async tool's task is cancelled as well."""


_current_call: contextvars.ContextVar[ToolCall] = contextvars.ContextVar("sandglass.current_call")

# Calls that a tool is still working on, by idempotency key. A tool can outlast its run, and a
# corrected program then waits for it rather than calling it a second time.
_unfinished: dict[str, asyncio.Task[CallRecord]] = {}


class _Refused(Exception):
    """The call did not reach its tool."""


def current_call() -> ToolCall:
    """The call that the calling tool is answering. Outside a tool it raises LookupError."""
    return _current_call.get()


def _leaves_outcome_unknown(call: ToolCall, error: BaseException) -> bool:
    """An attempt that was stopped before it began says nothing about the one before it."""
    never_began = isinstance(error, NeedsApproval | _Refused)
    return isinstance(error, OutcomeUnknown) or (call.repeated and never_began)


class ToolCalls:
    """`on_answer` may come after `cancel`, from a tool that went on to the end. `on_suspended`
    comes when a call needs approval and no tool is at work any more."""

    def __init__(
        self,
        history: CallHistory,
        tools: Tools,
        decisions: Mapping[str, bool],
        *,
        durable: bool,
        on_answer: Callable[[Reply], None],
        on_suspended: Callable[[], None],
    ) -> None:
        self.tools = dict(tools)
        self.pending: list[PendingCall] = []
        self._history = history
        self._decisions = decisions
        self._durable = durable
        self._on_answer = on_answer
        self._on_suspended = on_suspended
        self._context = contextvars.copy_context()
        self._running: dict[ToolCall, asyncio.Task[CallRecord]] = {}
        self._interruptible: set[ToolCall] = set()

    def start(self, call: Call) -> None:
        if self.pending:  # While the run is being put aside, new calls are left for its resume.
            return
        previous = self._history.take_previous(call.call_id, call.name, call.args_json)
        key = previous.idempotency_key if previous else f"{self._history.run_id}-{call.call_id}"
        record = CallRecord(call.call_id, call.name, call.args_json, key)
        self._history.add(record)

        running = ToolCall(call.name, key, previous is not None, self._decisions.get(key) is True)
        work = self._carry_out(running, record, previous, _unfinished.get(key))
        task = asyncio.get_running_loop().create_task(work, context=self._context.copy())
        self._running[running] = _unfinished[key] = task
        task.add_done_callback(functools.partial(self._finish, running, record))

    def cancel(self) -> None:
        for call, task in self._running.items():
            call.cancelled.set()
            if call in self._interruptible:
                task.cancel()

    async def _carry_out(
        self,
        call: ToolCall,
        record: CallRecord,
        previous: CallRecord | None,
        unfinished: asyncio.Task[CallRecord] | None,
    ) -> CallRecord:
        if unfinished and unfinished.get_loop() is asyncio.get_running_loop():
            previous = await asyncio.shield(unfinished)
        if previous and previous.outcome == "returned":
            record.outcome, record.value_json = previous.outcome, previous.value_json
            record.error = previous.error
        elif not call.cancelled.is_set():
            try:
                self._record_return(record, await self._invoke(call, record.args_json))
            except GeneratorExit:
                raise
            except BaseException as error:
                self._record_raise(call, record, error)
        return record

    async def _invoke(self, call: ToolCall, args_json: str) -> object:
        tool = self.tools.get(call.name)
        if tool is None:
            raise _Refused(f"no tool answers {call.name}")
        if self._decisions.get(call.idempotency_key) is False:
            raise _Refused(f"{call.name} was not approved")
        _current_call.set(call)
        args = read_json(args_json)
        value = tool(*args) if inspect.iscoroutinefunction(tool) else await in_thread(tool, *args)
        if not inspect.isawaitable(value):
            return value
        self._interruptible.add(call)
        if call.cancelled.is_set():
            self._running[call].cancel()
        return await value

    def _record_return(self, record: CallRecord, value: object) -> None:
        try:
            record.value_json = write_json(value)
        except Exception as error:
            record.error = f"{record.name} ran, but its result cannot be sent: {message_of(error)}"
        record.outcome = "returned"

    def _record_raise(self, call: ToolCall, record: CallRecord, error: BaseException) -> None:
        needs_approval = isinstance(error, NeedsApproval)
        if needs_approval and self._durable:
            args = read_json(record.args_json)
            self.pending.append(PendingCall(call.name, args, call.idempotency_key, str(error)))
            if not call.repeated:
                self._history.remove(record)
        elif not call.cancelled.is_set():
            # A tool that was cancelled may have been halfway, so its outcome stays unknown.
            refusal = f"{call.name} needs approval, which only a durable run can wait for"
            record.error = refusal if needs_approval else message_of(error)
            if not _leaves_outcome_unknown(call, error):
                record.outcome = "threw"

    def _finish(self, call: ToolCall, record: CallRecord, task: asyncio.Task[CallRecord]) -> None:
        if _unfinished.get(call.idempotency_key) is task:
            del _unfinished[call.idempotency_key]
        del self._running[call]
        self._interruptible.discard(call)
        if record.outcome != "unanswered" or record.error is not None:
            self._on_answer(
                Reply(call_id=record.call_id, value_json=record.value_json, error=record.error)
            )
        if self.pending and not self._running:
            self._on_suspended()
