"""Keeps slow work off the event loop, where it would make other topics' requests time out."""

import asyncio
from collections.abc import Callable
from threading import Event

from nightsift.run.progress import Progress


class _StoppedError(Exception):
    pass


async def on_a_thread(work: Callable[[Progress], None], progress: Progress) -> None:
    """If cancelled, it stops the work at its next report of progress, and waits for that."""
    stopped = Event()

    def report(stage: str, done: int, total: int) -> None:
        if stopped.is_set():
            raise _StoppedError
        progress(stage, done, total)

    thread = asyncio.ensure_future(asyncio.to_thread(work, report))
    try:
        await asyncio.shield(thread)
    finally:
        stopped.set()
        await asyncio.gather(thread, return_exceptions=True)
