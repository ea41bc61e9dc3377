"""Parses outside bytes in other processes, which are ended if they take too much.

The HTML parser is quadratic on some markup, and PDFium can explode, crash, and serve only one
thread. Neither can be interrupted from within.
"""

import asyncio
import atexit
import gc
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import cache

import psutil
from pebble import ProcessExpired, ProcessPool

from crawler.documents import Document
from crawler.errors import ReadError

COUNT = 2
MAX_CPU_SECONDS = 3
MAX_MEMORY_BYTES = 400_000_000
# For a worker that is stuck where its own watchdog can't run.
_MAX_WAIT_SECONDS = 10
_WATCH_SECONDS = 0.02
_TOO_SLOW, _TOO_LARGE, _ORPHANED = 201, 202, 203
_ENDINGS = {
    _TOO_SLOW: f"it is too complex: reading it takes over {MAX_CPU_SECONDS} seconds",
    _TOO_LARGE: f"it is too complex: reading it takes over {MAX_MEMORY_BYTES // 10**6} MB",
}

_pool: ProcessPool | None = None
_pool_lock = threading.Lock()
_pending: set[Future[Document]] = set()


def read(reader: Callable[..., Document], *arguments: object) -> Document:
    """Call a reader, which must be a module's function, in a worker."""
    with _as_read_errors():
        return _schedule(reader, arguments).result()


async def read_async(reader: Callable[..., Document], *arguments: object) -> Document:
    with _as_read_errors():
        return await asyncio.wrap_future(_schedule(reader, arguments))


def rest() -> None:
    """If the workers are idle, end them for their memory. The next page starts new ones."""
    with _pool_lock:
        if not _pending:
            _stop()


def _schedule(reader: Callable[..., Document], arguments: tuple[object, ...]) -> Future[Document]:
    global _pool
    with _pool_lock:
        if _pool is None or not _pool.active:
            _stop()
            # A fork of a process with threads may inherit a lock that nobody will release.
            spawn = multiprocessing.get_context("spawn")
            _pool = ProcessPool(COUNT, initializer=_prepare, context=spawn)
        future = _pool.schedule(_watched, (reader, arguments), timeout=_MAX_WAIT_SECONDS)
        _pending.add(future)
        future.add_done_callback(_pending.discard)
        return future


@atexit.register
def _stop() -> None:
    """Left to itself, the pool may start a new worker while the interpreter shuts down."""
    global _pool
    if _pool is not None:
        _pool.stop()  # type: ignore[no-untyped-call]
        _pool.join()
        _pool = None


def _prepare() -> None:
    # A page makes thousands of objects, and no cycles.
    gc.set_threshold(20_000)
    # The pool's own handler is Python code, which can't run while a parser does.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


@contextmanager
def _as_read_errors() -> Iterator[None]:
    try:
        yield
    except ProcessExpired as error:
        raise ReadError(_ENDINGS.get(error.exitcode, "it crashed the parser")) from error
    except TimeoutError as error:
        raise ReadError(f"reading it did not end within {_MAX_WAIT_SECONDS} seconds") from error
    except BrokenProcessPool as error:
        raise ReadError("the process that was to read it has died; try again") from error


class _Watchdog:
    """Ends its worker when a page takes too much. Both parsers let this thread run."""

    def __init__(self) -> None:
        self._process, self._lock = psutil.Process(), threading.Lock()
        self._cpu_limit, self._memory_limit = 0.0, 0
        self._working = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    @contextmanager
    def watching(self) -> Iterator[None]:
        # CPU time, so that a busy machine fails no page.
        self._cpu_limit = time.process_time() + MAX_CPU_SECONDS
        self._memory_limit = self._process.memory_info().rss + MAX_MEMORY_BYTES
        self._working.set()
        try:
            yield
        finally:
            # An exit in the middle of sending the result would break the other worker's pipe too.
            with self._lock:
                self._working.clear()

    def _watch(self) -> None:
        parent = multiprocessing.parent_process()
        while self._working.wait():
            time.sleep(_WATCH_SECONDS)
            with self._lock:
                if not self._working.is_set():
                    continue
                if time.process_time() > self._cpu_limit:
                    os._exit(_TOO_SLOW)
                if self._process.memory_info().rss > self._memory_limit:
                    os._exit(_TOO_LARGE)
                if parent and not parent.is_alive():
                    os._exit(_ORPHANED)


_watchdog = cache(_Watchdog)


def _watched(reader: Callable[..., Document], arguments: tuple[object, ...]) -> Document:
    with _watchdog().watching():
        return reader(*arguments)
