"""The asyncio client."""

import asyncio
import weakref
from dataclasses import dataclass
from typing import Self, Unpack

from sandglass import requests
from sandglass.active_run import ActiveRun
from sandglass.connection import CLOSED, ConnectOptions, Connector
from sandglass.errors import SandglassError, error_of, new_error
from sandglass.results import RunResult
from sandglass.session import AsyncSession
from sandglass.session_run import SessionRun
from sandglass.snapshot import new_record, unseal
from sandglass.stream_pool import PoolOptions, StreamPool
from sandglass.threads import in_thread
from sandglass.v1.program_pb2 import SafescriptSignature, SandscriptSignature


class ClientOptions(ConnectOptions, PoolOptions, total=False):
    pass


@dataclass(frozen=True)
class CompiledProgram:
    program_id: str
    normalized_hash: str
    """Safescript: the hash that imports pin."""
    safescript: SafescriptSignature | None
    """The signature of a Safescript program's entry function."""
    sandscript: SandscriptSignature | None
    """The signature of a SandScript program."""
    functions: list[SafescriptSignature]
    """With `all_functions`: the signature of each function in the entry file."""
    policy_refusal: SandglassError | None
    """Why a policy would refuse to run it."""
    renderings: dict[requests.Rendering, str]


class AsyncSandglass:
    """A client of the service, for one event loop at a time. It connects on first use.

    `address` is HOST:PORT or unix:PATH, or several with commas between. With none, the client
    starts a private `sandglassd` from PATH, which ends with it.
    """

    def __init__(self, address: str | None = None, **options: Unpack[ClientOptions]) -> None:
        requests.check_keywords(options, ClientOptions)
        self._options = options
        self._connector = Connector(address, options)
        self._pool: StreamPool | None = None
        self._closed = False
        weakref.finalize(self, self._connector.close)

    async def run(self, source: str, **options: Unpack[requests.RunOptions]) -> RunResult:
        """Runs a program to its end. A failure raises SandglassError."""
        requests.check_keywords(options, requests.RunOptions)
        record = new_record(requests.run_start_of(source, options), options.get("reuse") or ())
        return await ActiveRun(self._current_pool(), record, options, {}).to_the_end()

    async def resume(self, snapshot: bytes, **options: Unpack[requests.ResumeOptions]) -> RunResult:
        """Continues a run from the `snapshot` of its error. No answered call is made again."""
        requests.check_keywords(options, requests.ResumeOptions)
        record = unseal(snapshot)
        if record.snapshot.start.session:
            raise new_error("argument", "give a session's snapshot to create_session")
        decisions = options.get("decisions") or {}
        return await ActiveRun(self._current_pool(), record, options, decisions).to_the_end()

    async def compile(
        self, source: str, **options: Unpack[requests.CompileOptions]
    ) -> CompiledProgram:
        """Describes a program without running it."""
        requests.check_keywords(options, requests.CompileOptions)
        request = requests.compile_request_of(source, options)
        response = await in_thread(self._connector.compile, request)
        if response.HasField("failure"):
            raise error_of(response.failure)
        return CompiledProgram(
            response.program_id,
            response.normalized_hash,
            response.safescript if response.HasField("safescript") else None,
            response.sandscript if response.HasField("sandscript") else None,
            list(response.functions),
            error_of(response.policy_refusal) if response.HasField("policy_refusal") else None,
            dict(zip(options.get("renderings", ()), response.renderings, strict=False)),
        )

    async def create_session(self, **options: Unpack[requests.SessionOptions]) -> AsyncSession:
        requests.check_keywords(options, requests.SessionOptions)
        snapshot = options.get("snapshot")
        start = requests.session_start_of(options)
        record = new_record(start) if snapshot is None else unseal(snapshot)
        active = SessionRun(self._current_pool(), record, options, options.get("decisions") or {})
        active.begin()
        session = AsyncSession(active, self)
        try:
            await session.get("undefined")  # Finds out whether the server has taken the session.
        except BaseException:
            await session.close()
            raise
        return session

    async def close(self) -> None:
        """Cancels the runs under way, and ends a private server."""
        self._closed = True
        if self._pool:
            self._pool.close()
        await in_thread(self._connector.close)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    def _current_pool(self) -> StreamPool:
        if self._closed:
            raise error_of(CLOSED)
        self._connector.check_process()
        if self._pool and self._pool.loop is not asyncio.get_running_loop():
            if not self._pool.loop.is_closed():
                raise RuntimeError("this client belongs to another event loop")
            self._pool.close()
            self._pool = None
        self._pool = self._pool or StreamPool(self._connector, self._options)
        return self._pool
