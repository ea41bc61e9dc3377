"""The flow that the scheduler, the workers, the web app and the command line all call."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from classifier.texts import MethodError
from crawler.fetch.fetcher import Fetcher
from nightsift import memory
from nightsift.errors import EncoderError
from nightsift.installation import Clock
from nightsift.run.complete import complete_examples
from nightsift.run.expire import expire
from nightsift.run.feeds import Poller
from nightsift.run.gather import Gathering
from nightsift.run.judge import judge, reopen
from nightsift.run.lanes import Lanes
from nightsift.run.merge import merge
from nightsift.run.plan import plan
from nightsift.run.progress import Progress
from nightsift.run.read import read
from nightsift.run.recorded import recorded
from nightsift.run.revisit import revisit
from nightsift.run.search import Searcher
from nightsift.run.tally import RUN, Tally, health_after
from nightsift.run.threads import on_a_thread
from nightsift.sources import Offers
from storage import runs
from storage.database import Database
from storage.errors import StorageError
from storage.tables import Run, Topic

if TYPE_CHECKING:
    from classifier.encoder import Embedder

TOPICS_AT_ONCE = 4
# After so many, sifting needs the readers' memory more than the next topic needs them at once.
_MANY_PAGES = 1000
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Flow:
    """Each stage takes its work from the database and commits it, so a killed run resumes."""

    database: Database
    fetcher: Fetcher
    offers: Offers
    max_results: int
    encoder: "Callable[[], Embedder | None]"
    """Called only when there is something to judge. It may raise EncoderError."""
    clock: Clock
    progress: Progress
    scheduled: bool = False
    """The scheduler started it, and will try again if it reaches nothing."""
    deadline: timedelta = timedelta(hours=3)
    """For a topic's requests, and then again for its sifting."""

    async def run(self, topic_ids: Sequence[int]) -> AsyncGenerator[Run | None]:
        """Each topic's finished run in turn, or None if the topic was removed before that."""
        with self.database.write() as session:
            topics = {key: topic for key in topic_ids if (topic := session.get(Topic, key))}
            tallies = {
                key: Tally(runs.start(session, key, self.clock(), self._is_retry(topic)).id)
                for key, topic in topics.items()
            }
        lanes, upcoming = Lanes(), iter(topics)
        started: dict[int, asyncio.Task[None]] = {}
        async with self._gather(list(topics.values()), tallies) as gathering:
            try:
                for key in topic_ids:
                    for ahead in islice(upcoming, TOPICS_AT_ONCE - len(started)):
                        stages = self._stages(topics[ahead], tallies[ahead], gathering, lanes)
                        started[ahead] = asyncio.create_task(stages)
                    yield await self._end(started.pop(key), tallies[key]) if key in topics else None
            finally:
                for task in started.values():
                    task.cancel()
                await asyncio.gather(*started.values(), return_exceptions=True)

    async def judge_again(self, topic: Topic) -> None:
        """The last stages alone, for a topic that its user has changed."""
        await complete_examples(self.database, self.fetcher, topic.id, self.clock(), self.progress)
        await self._sift(topic.id, set(), self.progress)

    async def _stages(self, topic: Topic, tally: Tally, gathering: Gathering, lanes: Lanes) -> None:
        progress = recorded(self.database, tally.run_id, self.progress)
        try:
            async with asyncio.timeout(self.deadline.total_seconds()):
                await gathering.wait_for(topic.id, progress)
                # Its pages would fail too, and be judged on their snippets.
                if self.scheduled and tally.is_offline:
                    return
                async with lanes.reading(tally.found):
                    for stage in (read, complete_examples, revisit):
                        await stage(self.database, self.fetcher, topic.id, self.clock(), progress)
        except TimeoutError:
            tally.failed(RUN, "it passed its deadline, and the next takes up the rest; narrow it")
        if len(tally.found) > _MANY_PAGES:
            memory.release()
        async with lanes.sifting:
            await self._sift(topic.id, tally.notes, progress)
        if RUN in topic.alarmed:
            tally.answered(RUN)

    async def _sift(self, topic_id: int, notes: set[str], progress: Progress) -> None:
        def stages(progress: Progress) -> None:
            merge(self.database, reopen(self.database, topic_id), progress)
            judge(self.database, topic_id, partial(self._encoder, notes), progress)
            expire(self.database, topic_id, self.clock(), progress)

        async with asyncio.timeout(self.deadline.total_seconds()):
            await on_a_thread(stages, progress)

    async def _end(self, stages: Awaitable[None], tally: Tally) -> Run | None:
        try:
            await stages
        except Exception as error:  # noqa: BLE001 - one topic never stops the others
            _log.debug("Run %d failed", tally.run_id, exc_info=True)
            cause = str(error) if isinstance(error, StorageError | MethodError) else repr(error)
            problem = f"it broke off, and the next takes it up ({cause:.300})"
            tally.failed(RUN, problem, health_after(error))
        with self.database.write() as session:
            run = session.get(Run, tally.run_id)
            if run is not None:
                runs.finish(session, run, tally.found, self.clock())
                run.errors, run.notes = sorted(tally.errors), sorted(tally.notes)
                run.health = dict(sorted(tally.health.items()))
            return run

    def _is_retry(self, topic: Topic) -> bool:
        return self.scheduled and topic.retries > 0

    def _gather(self, topics: Sequence[Topic], tallies: dict[int, Tally]) -> Gathering:
        database, fetcher, limit = self.database, self.fetcher, self.max_results
        with database.read() as session:
            queues = plan(session, topics, self.offers, self.clock())
        searcher = Searcher(
            database, fetcher, self.offers, limit, self.clock, tallies, self.scheduled
        )
        return Gathering(searcher, queues, Poller(database, fetcher, limit, tallies), topics)

    def _encoder(self, notes: set[str]) -> "Embedder | None":
        try:
            return self.encoder()
        except EncoderError as error:
            notes.add(str(error))
            return None
