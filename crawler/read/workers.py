"""Parses outside bytes in other processes, which are ended if they take too much.

The HTML parser is quadratic on some markup, and PDFium can explode, crash, and serve only one
thread. Neither can be interrupted from within.
"""

import asyncio
import atexit
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager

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


def read(reader: Callable[..., Document], *arguments: object) -> Document:
    """Call a reader, which must be a module's function, in a worker."""
    with _as_read_errors():
        return _schedule(reader, arguments).result()


async def read_async(reader: Callable[..., Document], *arguments: object) -> Document:
    with _as_read_errors():
        return await asyncio.wrap_future(_schedule(reader, arguments))


def _schedule(reader: Callable[..., Document], arguments: tuple[object, ...]) -> Future[Document]:
    global _pool
    with _pool_lock:
        if _pool is None or not _pool.active:
            _stop()
            # A fork of a process with threads may inherit a lock that nobody will release.
            spawn = multiprocessing.get_context("spawn")
            _pool = ProcessPool(COUNT, initializer=_prepare, context=spawn)
        return _pool.schedule(_watched, (reader, arguments), timeout=_MAX_WAIT_SECONDS)


@atexit.register
def _stop() -> None:
    """Left to itself, the pool may start a new worker while the interpreter shuts down."""
    if _pool is not None:
        _pool.stop()  # type: ignore[no-untyped-call]
        _pool.join()


def _prepare() -> None:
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


def _watched(reader: Callable[..., Document], arguments: tuple[object, ...]) -> Document:
    done = threading.Event()
    limits = (time.process_time() + MAX_CPU_SECONDS, _memory() + MAX_MEMORY_BYTES)
    watchdog = threading.Thread(target=_watch, args=(done, *limits))
    watchdog.start()
    try:
        return reader(*arguments)
    finally:
        # An exit in the middle of sending the result would break the other worker's pipe too.
        done.set()
        watchdog.join()


def _watch(done: threading.Event, cpu_limit: float, memory_limit: int) -> None:
    """CPU time, so that a busy machine fails no page. Both parsers let this thread run."""
    parent = multiprocessing.parent_process()
    while not done.wait(_WATCH_SECONDS):
        if time.process_time() > cpu_limit:
            os._exit(_TOO_SLOW)
        if _memory() > memory_limit:
            os._exit(_TOO_LARGE)
        if parent and not parent.is_alive():
            os._exit(_ORPHANED)


def _memory() -> int:
    return int(psutil.Process().memory_info().rss)
