"""A run that is driven by commands."""

import asyncio
from collections import deque
from collections.abc import Mapping

from sandglass.active_run import ActiveRun
from sandglass.errors import error_of
from sandglass.requests import Attendance
from sandglass.snapshot import RunRecord
from sandglass.stream_pool import StreamPool
from sandglass.v1.execution_pb2 import Failed, Reply
from sandglass.v1.executor_pb2 import ClientFrame, ServerFrame
from sandglass.v1.program_pb2 import Failure
from sandglass.v1.session_pb2 import Command, CommandResult


class SessionRun(ActiveRun):
    def __init__(
        self,
        pool: StreamPool,
        record: RunRecord,
        options: Attendance,
        decisions: Mapping[str, bool],
    ) -> None:
        super().__init__(pool, record, options, decisions)
        self.stirred = asyncio.Event()
        """Set when a tool answers, and when the session ends."""
        self._commands: deque[tuple[Command, asyncio.Future[CommandResult]]] = deque()
        self._last_command_id = 0
        self._breakpoints: Command | None = None

    async def command(self, command: Command) -> CommandResult:
        """Raises if the command is refused or the session has ended."""
        if self.result.done():
            self.result.result()
        if command.HasField("set_breakpoints"):
            self._breakpoints = Command(set_breakpoints=command.set_breakpoints)
        self._last_command_id += 1
        command.command_id = self._last_command_id
        answer: asyncio.Future[CommandResult] = self._pool.loop.create_future()
        self._commands.append((command, answer))
        self._send(ClientFrame(command=command))
        result = await answer
        if result.HasField("failure"):
            raise error_of(result.failure)
        return result

    def fail(self, failure: Failure, report: Failed | None = None) -> None:
        super().fail(failure, report)
        self._fail_commands(self.result.exception() or error_of(failure))
        self.stirred.set()

    def _handle(self, kind: str | None, frame: ServerFrame) -> None:
        super()._handle(kind, frame)
        result = frame.command_result
        if not self._commands or self._commands[0][0].command_id != result.command_id:
            return
        command, answer = self._commands.popleft()
        if self.durable and command.HasField("answer") and not result.HasField("failure"):
            self.record.snapshot.replies.append(command.answer)
        if not answer.done():
            answer.set_result(result)

    def _attempt(self) -> None:
        super()._attempt()
        if self._breakpoints:
            self._send(ClientFrame(command=self._breakpoints))
        for command, _ in list(self._commands):
            self._send(ClientFrame(command=command))

    def _resume(self, reason: Failure) -> None:
        # Whether they were carried out is unknown, so they cannot be sent again.
        self._fail_commands(error_of(reason))
        super()._resume(reason)

    def _on_answer(self, reply: Reply) -> None:
        super()._on_answer(reply)
        self.stirred.set()

    def _fail_commands(self, error: BaseException) -> None:
        while self._commands:
            _, answer = self._commands.popleft()
            if not answer.done():
                answer.set_exception(error)
