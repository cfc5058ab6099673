"""A SandScript session: code is added a chunk at a time, and can be paused, read and steered."""

import asyncio
import contextlib
from collections.abc import Callable, Iterable
from typing import Any, Literal, Self

from sandglass.errors import QuotaError, new_error
from sandglass.requests import checked_source
from sandglass.session_results import FfiRequest, SessionRunResult, SessionState, value_of
from sandglass.session_run import SessionRun
from sandglass.snapshot import seal
from sandglass.v1 import session_pb2
from sandglass.v1.execution_pb2 import Reply
from sandglass.v1.program_pb2 import Failure
from sandglass.v1.session_pb2 import Command, NoArguments
from sandglass.values import write_json


class AsyncSession:
    """Made by `create_session`. A command that is refused raises, and changes nothing."""

    def __init__(self, active: SessionRun, client: object) -> None:
        self._active = active
        self._client = client  # A client that is dropped closes.

    async def parse(self, source: str) -> session_pb2.ParseResult:
        """Appends a chunk of code."""
        return (await self._active.command(Command(parse=checked_source(source)))).parse

    async def run(
        self, fuel: int | None = None, step: Literal["into", "over", "out"] | None = None
    ) -> SessionRunResult:
        """Runs until the fuel is used, which only pauses, or there is another reason to stop."""
        active, mode = self._active, f"STEP_MODE_{(step or 'unspecified').upper()}"
        while True:
            active.stirred.clear()
            try:
                answer = await active.command(Command(run={"fuel": fuel, "step": mode}))
            except QuotaError as error:
                return SessionRunResult("error", error=error)
            result = SessionRunResult.of(answer.run)
            if not result.request or result.request.name not in active.tool_calls.tools:
                return result
            fuel = None if fuel is None else result.fuel_remaining
            timeout = None if result.wake_after_ms is None else result.wake_after_ms / 1000
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(active.stirred.wait(), timeout)

    async def get(self, name: str) -> Any:
        """A global variable: None if there is none, and an OpaqueValue if it is not data."""
        return value_of((await self._active.command(Command(get=name))).value)

    async def state(self) -> SessionState:
        return SessionState.of((await self._active.command(Command(state=NoArguments()))).state)

    async def reset(self) -> None:
        """Forgets variables, calls and timers, but keeps the code."""
        await self._active.command(Command(reset=NoArguments()))

    async def reset_code(self) -> None:
        """Forgets the code too."""
        await self._active.command(Command(reset_code=NoArguments()))

    async def gc(self) -> session_pb2.GcStats:
        return (await self._active.command(Command(gc=NoArguments()))).gc

    async def bind(
        self, name: str, tool: Callable[..., Any] | None = None, *, returns_promise: bool = False
    ) -> None:
        """A tool answers inside `run`. Without one, `run` stops with the status `ffi`."""
        await self._active.command(Command(bind={"name": name, "returns_promise": returns_promise}))
        self._active.tool_calls.tools.pop(name, None)
        if tool:
            self._active.tool_calls.tools[name] = tool

    async def answer(self, request: FfiRequest, value: object) -> None:
        reply = Reply(call_id=request.call_id, value_json=write_json(value))
        await self._active.command(Command(answer=reply))

    async def refuse(self, request: FfiRequest, message: str) -> None:
        """Makes the call throw an Error."""
        await self._active.command(Command(answer=Reply(call_id=request.call_id, error=message)))

    async def instruction(self, index: int) -> session_pb2.Instruction | None:
        answer = await self._active.command(Command(instructions={"start": index, "count": 1}))
        return next(iter(answer.instructions.instructions), None)

    async def instructions_for_range(self, start: int, end: int, chunk: int = 0) -> list[int]:
        """The indexes of the instructions that come from these bytes of a chunk."""
        command = Command(instructions_for_range={"chunk": chunk, "start": start, "end": end})
        answer = await self._active.command(command)
        return [instruction.index for instruction in answer.instructions.instructions]

    async def set_instruction(self, index: int) -> None:
        """Continues from an instruction that begins a statement of top-level code."""
        await self._active.command(Command(set_instruction=index))

    async def set_breakpoints(self, chunks_and_lines: Iterable[tuple[int, int]]) -> None:
        breakpoints = [{"chunk": chunk, "line": line} for chunk, line in chunks_and_lines]
        await self._active.command(Command(set_breakpoints={"breakpoints": breakpoints}))

    async def snapshot(self) -> bytes:
        """For `create_session`. It holds all that the program saw."""
        if not self._active.durable:
            raise new_error("argument", "only a durable session has a snapshot")
        return seal(self._active.record)

    async def close(self) -> None:
        self._active.fail(Failure(code="cancelled", message="the session was closed"))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()
