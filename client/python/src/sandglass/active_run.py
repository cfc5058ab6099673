"""One run or session, from its first frame to its end, through however many streams that takes."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass

from sandglass.connection import TOO_LARGE
from sandglass.errors import Aftermath, ApprovalRequired, error_of, message_of
from sandglass.pooled_stream import PooledStream
from sandglass.requests import Attendance
from sandglass.results import LogLine, RunResult, Usage
from sandglass.snapshot import RunRecord, seal
from sandglass.stream_pool import StreamPool
from sandglass.tool_calls import ToolCalls
from sandglass.v1.execution_pb2 import Call, Done, Failed, Reply
from sandglass.v1.executor_pb2 import ClientFrame, ServerFrame
from sandglass.v1.program_pb2 import Failure, Program
from sandglass.v1.session_pb2 import NoArguments
from sandglass.values import read_json

_FIRST_RETRY_MS = 20
_LONGEST_RETRY_MS = 1000


@dataclass
class _CallState:
    awaited: bool = True
    """The server that now has the run waits for this call's reply."""
    reply: Reply | None = None


class ActiveRun:
    def __init__(
        self,
        pool: StreamPool,
        record: RunRecord,
        options: Attendance,
        decisions: Mapping[str, bool],
    ) -> None:
        self.record = record
        self.durable = record.snapshot.start.journal
        self.result: asyncio.Future[RunResult] = pool.loop.create_future()
        self.tool_calls = ToolCalls(
            record.history,
            options.get("tools") or {},
            decisions,
            durable=self.durable,
            on_answer=self._on_answer,
            on_suspended=self.cancel,
        )
        self._pool = pool
        self._options = options
        self._stream: PooledStream | None = None
        self._execution_id = 0
        self._calls: dict[int, _CallState] = {}
        self._logs: list[LogLine] = []
        self._program_key = b""
        self._sent_by_id = False
        self._must_send_source = False
        self._retries = 0
        self._losses = 0
        self._resumes = 0

    def begin(self) -> None:
        self._pool.run_enders.add(self.fail)
        self._attempt()

    async def to_the_end(self) -> RunResult:
        """Begins the run. Cancelling the caller's task cancels it."""
        self.begin()
        try:
            return await self.result
        finally:
            self.cancel()

    def cancel(self) -> None:
        if not self._has_ended():
            self.fail(Failure(code="cancelled", message="the caller cancelled the run"))

    def fail(self, failure: Failure, report: Failed | None = None) -> None:
        """Ends the run from this side. `report` is the server's last frame, if it sent one."""
        self._send(ClientFrame(cancel=NoArguments()))
        self._end()
        if self.result.done():
            return
        record, pending = self.record, self.tool_calls.pending
        aftermath = Aftermath(self._logs, calls=record.history.records)
        if self.durable:
            aftermath.snapshot = lambda: seal(record)
        if report:
            aftermath.usage, aftermath.call_previews = Usage.of(report.usage), report.calls
        error = ApprovalRequired(pending, aftermath) if pending else error_of(failure, aftermath)
        self.result.set_exception(error)

    def on_frame(self, frame: ServerFrame) -> None:
        kind = frame.WhichOneof("kind")
        if kind != "failed":
            self._retries = 0
        try:
            self._handle(kind, frame)
        except Exception as error:  # From a callback, or a result that Python cannot hold.
            message = f"the client could not handle a {kind} frame: {message_of(error)}"
            self.fail(Failure(code="cancelled", message=message))

    def on_stream_end(self, reason: Failure, reached: bool) -> None:
        self._leave_stream()
        if reason.code != "unavailable":
            self.fail(reason)
        elif not reached or reason.retryable:
            self._retry(reason)
        elif self.durable and self._losses < self._pool.max_resumes:
            self._losses += 1
            self._resume(reason)
        else:
            self.fail(reason)

    def _handle(self, kind: str | None, frame: ServerFrame) -> None:
        match kind:
            case "call":
                self._on_call(frame.call)
            case "log":
                self._logs.append(LogLine.of(frame.log))
                if on_log := self._options.get("on_log"):
                    on_log(self._logs[-1])
            case "journal":
                self.record.snapshot.journal.extend(frame.journal.entries)
                self.record.snapshot.replies.extend(frame.journal.replies)
            case "paused":
                on_pause = self._options.get("on_pause")
                if on_pause and (fuel := on_pause(Usage.of(frame.paused.usage))):
                    self._send(ClientFrame(more_fuel=fuel))
                else:
                    self.cancel()
            case "done":
                self._on_done(frame.done)
            case "failed":
                self._on_failed(frame.failed)
            case "draining":
                self._resume(Failure(code="unavailable", message="the server is shutting down"))

    def _attempt(self) -> None:
        if self._has_ended():
            return
        self._stream = self._pool.pick_stream()
        self._execution_id = self._stream.join(self)
        self._send(self._opening_frame())

    def _opening_frame(self) -> ClientFrame:
        if self.record.snapshot.journal:
            return ClientFrame(resume=self.record.snapshot)
        frame = ClientFrame(start=self.record.snapshot.start)
        self._program_key = frame.start.program.SerializeToString()
        program_id = self._pool.program_ids.get(self._program_key)
        self._sent_by_id = program_id is not None and not self._must_send_source
        if self._sent_by_id:
            frame.start.program.CopyFrom(Program(id=program_id))
        return frame

    def _send(self, frame: ClientFrame) -> None:
        frame.execution_id = self._execution_id
        if self._stream and not self._stream.send(frame):
            self.fail(TOO_LARGE)

    def _resume(self, reason: Failure) -> None:
        self._leave_stream()
        if self.tool_calls.pending:
            self.fail(reason)
        self._resumes += 1
        self._attempt()

    def _retry(self, refusal: Failure) -> None:
        if self._retries >= self._pool.max_retries:
            self.fail(refusal)
            return
        backoff_ms = min(_FIRST_RETRY_MS << self._retries, _LONGEST_RETRY_MS)
        self._retries += 1
        self._pool.loop.call_later(max(backoff_ms, refusal.retry_after_ms) / 1000, self._attempt)

    def _on_call(self, call: Call) -> None:
        if known := self._calls.get(call.call_id):
            known.awaited = True
            self._send_reply_if_awaited(known)
        # A session's driver answers the calls that no tool is named for.
        elif call.name in self.tool_calls.tools or not self.record.snapshot.start.session:
            self._calls[call.call_id] = _CallState()
            self.tool_calls.start(call)

    def _on_answer(self, reply: Reply) -> None:
        if self.durable:
            self.record.snapshot.replies.append(reply)
        self._calls[reply.call_id].reply = reply
        self._send_reply_if_awaited(self._calls[reply.call_id])

    def _send_reply_if_awaited(self, call: _CallState) -> None:
        """After a resume, a reply waits until the replay has come to its call."""
        if call.awaited and call.reply is not None:
            call.awaited = False
            self._send(ClientFrame(reply=call.reply))

    def _on_done(self, done: Done) -> None:
        self._remember_program_id(done.program_id)
        self._end()
        text, usage = done.result_json, Usage.of(done.usage)
        self.result.set_result(RunResult(read_json(text), text, self._logs, usage, self._resumes))

    def _on_failed(self, report: Failed) -> None:
        failure = report.failure
        self._remember_program_id(report.program_id)
        self._leave_stream()
        if failure.code == "unknown_program" and self._sent_by_id:
            self._must_send_source = True
            self._attempt()
        elif failure.retryable and (self._pool.retry_overloaded or failure.code != "overloaded"):
            self._retry(failure)
        else:
            self.fail(failure, report)

    def _remember_program_id(self, program_id: str) -> None:
        if program_id and self._program_key:
            self._pool.remember_program_id(self._program_key, program_id)

    def _leave_stream(self) -> None:
        if self._stream:
            self._stream.leave(self._execution_id)
        self._stream = None
        for call in self._calls.values():
            call.awaited = False

    def _has_ended(self) -> bool:
        return self.fail not in self._pool.run_enders

    def _end(self) -> None:
        if not self._has_ended():
            self._pool.run_enders.remove(self.fail)
            self._leave_stream()
            self.tool_calls.cancel()
