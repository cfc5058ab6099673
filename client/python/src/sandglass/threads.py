"""Runs blocking functions beside an event loop.

The standard executors have a fixed size and are joined at exit, so a tool that hangs in one would
hold up other tools and then the process.
"""

import asyncio
import contextvars
import os
import queue
import threading
from collections.abc import Callable
from typing import Any, TypeVar

Result = TypeVar("Result")

_IDLE_SECONDS = 10
_jobs: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
_idle_workers = threading.Semaphore(0)


def _forget_workers() -> None:
    global _jobs, _idle_workers
    _jobs, _idle_workers = queue.SimpleQueue(), threading.Semaphore(0)


os.register_at_fork(after_in_child=_forget_workers)


def post(loop: asyncio.AbstractEventLoop, callback: Callable[..., object], *args: object) -> bool:
    """Any thread. False if the loop has been closed."""
    try:
        loop.call_soon_threadsafe(callback, *args)
    except RuntimeError:
        return False
    return True


def _work() -> None:
    while True:
        try:
            _jobs.get(timeout=_IDLE_SECONDS)()
        except queue.Empty:
            if _idle_workers.acquire(blocking=False):
                return
        else:
            _idle_workers.release()


async def in_thread(function: Callable[..., Result], *args: object) -> Result:
    """Calls the function on a daemon thread, in a copy of the current context."""
    loop = asyncio.get_running_loop()
    context = contextvars.copy_context()
    finished: asyncio.Future[tuple[Any, BaseException | None]] = loop.create_future()

    def settle(value: object, error: BaseException | None) -> None:
        if not finished.done():
            finished.set_result((value, error))

    def job() -> None:
        try:
            post(loop, settle, context.run(function, *args), None)
        except BaseException as error:
            post(loop, settle, None, error)

    if not _idle_workers.acquire(blocking=False):
        threading.Thread(target=_work, name="sandglass-worker", daemon=True).start()
    _jobs.put(job)
    value: Result
    value, error = await finished
    if isinstance(error, StopIteration):  # It cannot pass through a coroutine.
        raise RuntimeError("StopIteration") from error
    if error is not None:
        raise error
    return value
