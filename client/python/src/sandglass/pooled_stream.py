"""One Execute stream, shared by many runs.

A thread of its own reads it: in grpcio 1.51, grpc.aio cannot serve two event loops at once.
"""

import asyncio
import math
import queue
import threading
from collections.abc import Callable
from typing import Protocol

from sandglass.connection import MAX_FRAME_BYTES, Connector
from sandglass.errors import SandglassError, message_of
from sandglass.threads import post
from sandglass.v1.executor_pb2 import ClientFrame, ExecuteRequest, ExecuteResponse, ServerFrame
from sandglass.v1.program_pb2 import Failure

# A message holds more than this only if it has a single frame.
_MAX_BATCH_BYTES = 256 << 10


class Passenger(Protocol):
    def on_frame(self, frame: ServerFrame) -> None: ...

    def on_stream_end(self, reason: Failure, reached: bool) -> None:
        """`reached` is false if the server cannot have begun the run."""


class PooledStream:
    """Belongs to the event loop that made it."""

    def __init__(
        self,
        connector: Connector,
        on_heard: Callable[[], None],
        on_end: Callable[["PooledStream"], None],
    ) -> None:
        self.runs: dict[int, Passenger] = {}
        self.draining = False
        self._on_heard = on_heard
        self._on_end = on_end
        self._loop = asyncio.get_running_loop()
        self._outbox: list[bytes] = []
        self._messages: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._connected = False
        self._last_id = 0
        self._last_id_sent = 0
        self._highest_id_run = math.inf  # A draining server says so.
        reader = threading.Thread(target=self._read_all, args=[connector], name="sandglass-stream")
        reader.daemon = True
        reader.start()

    def join(self, run: Passenger) -> int:
        """Returns the run's execution id."""
        self._last_id += 1
        self.runs[self._last_id] = run
        return self._last_id

    def leave(self, execution_id: int) -> None:
        del self.runs[execution_id]
        self._close_if_drained()

    def send(self, frame: ClientFrame) -> bool:
        """Frames sent in one turn of the event loop share a message. False if it is too large."""
        # Serialized messages merge when they are joined, so each frame is a request of its own.
        request = ExecuteRequest(frames=[frame]).SerializeToString()
        if len(request) > MAX_FRAME_BYTES:
            return False
        if not self._outbox:
            self._loop.call_soon(self._flush)
        self._outbox.append(request)
        return True

    def close(self) -> None:
        self._messages.put(None)

    def _read_all(self, connector: Connector) -> None:
        connection = None
        try:
            connection = connector.connect()
            post(self._loop, self._on_connected)
            for response in connection.execute(iter(self._messages.get, None)):
                post(self._loop, self._deliver, response)
        except SandglassError as error:
            post(self._loop, self._end, error.failure)
        except Exception as error:
            post(self._loop, self._end, Failure(code="unavailable", message=message_of(error)))
        self.close()
        if connection:
            connector.disconnect(connection)

    def _on_connected(self) -> None:
        self._connected = True
        self._flush()

    def _flush(self) -> None:
        if not self._connected:
            return
        batch = bytearray()
        for request in self._outbox:
            if batch and len(batch) + len(request) > _MAX_BATCH_BYTES:
                self._messages.put(bytes(batch))
                batch.clear()
            batch += request
        if batch:
            self._messages.put(bytes(batch))
        self._outbox.clear()
        self._last_id_sent = self._last_id

    def _deliver(self, response: ExecuteResponse) -> None:
        self._on_heard()
        for frame in response.frames:
            if frame.HasField("draining"):
                self.draining = True
                if frame.draining.HasField("highest_execution_id"):
                    self._highest_id_run = frame.draining.highest_execution_id
                self._close_if_drained()
            if run := self.runs.get(frame.execution_id):
                run.on_frame(frame)

    def _close_if_drained(self) -> None:
        if self.draining and not self.runs:
            self.close()

    def _end(self, reason: Failure) -> None:
        self._connected = False
        self._on_end(self)
        last_id_reached = min(self._last_id_sent, self._highest_id_run)
        for execution_id, run in list(self.runs.items()):
            run.on_stream_end(reason, reached=execution_id <= last_id_reached)
