"""What a client's runs share: its streams, and the ids of the programs that it has run."""

import asyncio
from collections.abc import Callable
from typing import TypedDict

from sandglass.connection import CLOSED, Connector
from sandglass.pooled_stream import PooledStream
from sandglass.v1.program_pb2 import Failure

_MAX_REMEMBERED_PROGRAM_BYTES = 16 << 20


class PoolOptions(TypedDict, total=False):
    streams: int
    """The most streams that take new runs. The default is 2."""
    max_resumes: int
    """How often a durable run is resumed after losing its server. The default is 3."""
    max_retries: int
    """How often in a row a run is sent again after a refusal with no effect. The default is 9."""
    retry_overloaded: bool
    """Whether `overloaded` is among those refusals. The default is true."""


class StreamPool:
    """Belongs to the event loop that made it."""

    def __init__(self, connector: Connector, options: PoolOptions) -> None:
        self.loop = asyncio.get_running_loop()
        self.max_resumes = options.get("max_resumes", 3)
        self.retry_overloaded = options.get("retry_overloaded", True)
        self.run_enders: set[Callable[[Failure], None]] = set()
        """One for each run that has not ended, on a stream or waiting to try again."""
        self.program_ids: dict[bytes, str] = {}
        self._connector = connector
        self._max_streams = options.get("streams", 2)
        self._max_retries = options.get("max_retries", 9)
        self._streams: list[PooledStream] = []
        self._remembered_bytes = 0
        self._ever_reached = False

    @property
    def max_retries(self) -> int:
        """Until a server answers, a wrong address is likelier than an outage: try each once."""
        if self._ever_reached:
            return self._max_retries
        return min(self._max_retries, self._max_streams * (self._connector.address_count - 1))

    def pick_stream(self) -> PooledStream:
        """The least busy stream. Another is opened only when those that are open are all in use."""
        usable = [stream for stream in self._streams if not stream.draining]
        best = min(usable, key=lambda stream: len(stream.runs), default=None)
        if best and (not best.runs or len(usable) >= self._max_streams):
            return best
        self._streams.append(PooledStream(self._connector, self._on_heard, self._streams.remove))
        return self._streams[-1]

    def remember_program_id(self, program: bytes, program_id: str) -> None:
        self._remembered_bytes += len(program)
        if self._remembered_bytes > _MAX_REMEMBERED_PROGRAM_BYTES:
            self.program_ids.clear()
            self._remembered_bytes = len(program)
        self.program_ids[program] = program_id

    def close(self) -> None:
        if not self.loop.is_closed():
            for end in list(self.run_enders):
                end(CLOSED)
        for stream in self._streams:
            stream.close()

    def _on_heard(self) -> None:
        self._ever_reached = True
