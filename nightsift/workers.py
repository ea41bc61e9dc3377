"""Many machines: due topics go through Procrastinate's queue, on the same PostgreSQL."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from itertools import groupby
from typing import cast

from procrastinate import App, PsycopgConnector
from procrastinate.schema import SchemaManager

from nightsift.leases import QUEUE, topic_lease
from nightsift.night import Shift
from storage import leases, topics
from storage.migrations import create_once
from storage.tables import Topic

# A job's topics share their searches, so those with the same queries stay together.
TOPICS_PER_JOB = 20
# One job can use the processor while the other waits for its sources.
JOBS_AT_ONCE = 2
_LOOK_SECONDS = 2
# A worker that is taken for dead too soon loses nothing: it still has its topics' leases.
_STALLED_SECONDS = 10


async def work(shift: Shift, run: Callable[[Sequence[int]], Awaitable[None]]) -> None:
    """Put what is due in the queue, and `run` the queue's jobs. It ends if the database goes."""
    database = shift.installation.database
    create_once(database, "procrastinate_jobs", SchemaManager.get_schema())
    address = database.engine.url.set(drivername="postgresql").render_as_string(hide_password=False)
    app = App(connector=PsycopgConnector(conninfo=address, min_size=1, max_size=3, timeout=10))

    @app.task(name="run")
    async def job(topic_ids: list[int]) -> None:
        await run(topic_ids)

    async with app.open_async():
        worker = asyncio.create_task(
            app.run_worker_async(
                concurrency=JOBS_AT_ONCE,
                install_signal_handlers=False,
                shutdown_graceful_timeout=0,
                update_heartbeat_interval=_LOOK_SECONDS,
                delete_jobs="always",
            )
        )
        try:
            while not worker.done():
                with shift.leases.take([QUEUE]) as claim:
                    if claim:
                        await _enqueue(shift, app)
                await asyncio.wait([worker], timeout=_LOOK_SECONDS)
        finally:
            worker.cancel()
            await asyncio.gather(worker, return_exceptions=True)


async def _enqueue(shift: Shift, app: App) -> None:
    """A topic is due until it has run, so one whose job has failed is simply queued again."""
    manager, installation = app.job_manager, shift.installation
    for stalled in await manager.get_stalled_jobs(seconds_since_heartbeat=_STALLED_SECONDS):
        await manager.retry_job(stalled)
    waiting = [
        one for status in ("todo", "doing") for one in await manager.list_jobs_async(status=status)
    ]
    queued = {key for one in waiting for key in cast(list[int], one.task_kwargs["topic_ids"])}
    with installation.database.read() as session:
        busy = leases.taken(session)
        due = topics.due(session, installation.clock())
    fresh = [one for one in due if one.id not in queued and topic_lease(one.id) not in busy]
    for batch in _batches(fresh):
        await app.configure_task("run").defer_async(topic_ids=[*batch])


def _batches(due: Sequence[Topic]) -> list[list[int]]:
    def searches(topic: Topic) -> list[str]:
        return sorted(topic.queries or topic.feeds)

    batches: list[list[int]] = [[]]
    for _, alike in groupby(sorted(due, key=searches), searches):
        if len(batches[-1]) >= min(TOPICS_PER_JOB, len(due) // 8 + 1):
            batches.append([])
        batches[-1] += [topic.id for topic in alike]
    return [batch for batch in batches if batch]
