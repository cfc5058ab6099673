"""The blocking client: the asyncio one, on a thread of its own."""

import asyncio
import functools
import os
import threading
import weakref
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, Unpack

from sandglass.client import AsyncSandglass, ClientOptions
from sandglass.connection import FORKED
from sandglass.requests import RunOptions, SessionOptions
from sandglass.results import RunResult
from sandglass.session import AsyncSession
from sandglass.threads import post

Inner = TypeVar("Inner")
Result = TypeVar("Result")
Parameters = ParamSpec("Parameters")


def _serve(started: Future[tuple[asyncio.AbstractEventLoop, asyncio.Event]]) -> None:
    async def until_stopped() -> None:
        stopped = asyncio.Event()
        started.set_result((asyncio.get_running_loop(), stopped))
        await stopped.wait()

    asyncio.run(until_stopped())


class LoopThread:
    """An event loop, which runs from its first use for as long as this object is referred to.

    So a client that is made before a fork, as a web server's workers are, works in each child.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._thread: threading.Thread | None = None
        self._pid = 0

    def _running_loop(self) -> asyncio.AbstractEventLoop:
        with self._lock:
            if self._loop is None:
                started: Future[tuple[asyncio.AbstractEventLoop, asyncio.Event]] = Future()
                self._thread = threading.Thread(None, _serve, "sandglass", [started], daemon=True)
                self._thread.start()
                self._pid = os.getpid()
                self._loop, stopped = started.result()
                weakref.finalize(self, post, self._loop, stopped.set)
            return self._loop

    def submit(self, work: Coroutine[Any, Any, Result]) -> Future[Result]:
        async def keeping_the_loop(owner: Self) -> Result:
            return await work

        if self._loop and self._pid != os.getpid():
            work.close()
            raise RuntimeError(FORKED)
        return asyncio.run_coroutine_threadsafe(keeping_the_loop(self), self._running_loop())

    def wait_for(self, work: Coroutine[Any, Any, Result]) -> Result:
        if threading.current_thread() is self._thread:
            work.close()
            raise RuntimeError("a callback or an async tool cannot make a blocking call")
        future = self.submit(work)
        try:
            return future.result()
        finally:
            future.cancel()  # After Ctrl-C.


class Wrapper(Generic[Inner]):
    def __init__(self, inner: Inner, loop: LoopThread) -> None:
        self._inner = inner
        self._loop = loop


def blocking(
    method: Callable[Concatenate[Inner, Parameters], Coroutine[Any, Any, Result]],
) -> Callable[Concatenate[Wrapper[Inner], Parameters], Result]:
    """A Wrapper's method that waits for this method of the object inside it."""

    def wait(
        wrapper: Wrapper[Inner], /, *args: Parameters.args, **kwargs: Parameters.kwargs
    ) -> Result:
        return wrapper._loop.wait_for(method(wrapper._inner, *args, **kwargs))

    functools.update_wrapper(wait, method)
    return wait


class Session(Wrapper[AsyncSession]):
    """Made by `create_session`. A command that is refused raises, and changes nothing."""

    parse = blocking(AsyncSession.parse)
    run = blocking(AsyncSession.run)
    get = blocking(AsyncSession.get)
    state = blocking(AsyncSession.state)
    reset = blocking(AsyncSession.reset)
    reset_code = blocking(AsyncSession.reset_code)
    gc = blocking(AsyncSession.gc)
    bind = blocking(AsyncSession.bind)
    answer = blocking(AsyncSession.answer)
    refuse = blocking(AsyncSession.refuse)
    instruction = blocking(AsyncSession.instruction)
    instructions_for_range = blocking(AsyncSession.instructions_for_range)
    set_instruction = blocking(AsyncSession.set_instruction)
    set_breakpoints = blocking(AsyncSession.set_breakpoints)
    snapshot = blocking(AsyncSession.snapshot)
    close = blocking(AsyncSession.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class Sandglass(Wrapper[AsyncSandglass]):
    """A client of the service, which any number of threads may share. It connects on first use.

    `address` is HOST:PORT or unix:PATH, or several with commas between. With none, the client
    starts a private `sandglassd` from PATH, which ends with it.
    """

    def __init__(self, address: str | None = None, **options: Unpack[ClientOptions]) -> None:
        super().__init__(AsyncSandglass(address, **options), LoopThread())

    run = blocking(AsyncSandglass.run)
    resume = blocking(AsyncSandglass.resume)
    compile = blocking(AsyncSandglass.compile)
    close = blocking(AsyncSandglass.close)

    def submit(self, source: str, **options: Unpack[RunOptions]) -> Future[RunResult]:
        """Starts a run. Cancelling the future cancels it."""
        return self._loop.submit(self._inner.run(source, **options))

    def create_session(self, **options: Unpack[SessionOptions]) -> Session:
        return Session(self._loop.wait_for(self._inner.create_session(**options)), self._loop)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
