"""The flow that the scheduler and the command line both call."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from crawler.fetch.fetcher import Fetcher
from nightsift.errors import EncoderError
from nightsift.installation import Clock
from nightsift.run.feeds import Poller
from nightsift.run.gather import Gathering
from nightsift.run.judge import judge, reopen
from nightsift.run.merge import merge
from nightsift.run.plan import plan
from nightsift.run.progress import Progress
from nightsift.run.read import read
from nightsift.run.recorded import recorded
from nightsift.run.search import Searcher
from nightsift.run.tally import Tally
from nightsift.sources import Offers
from storage import runs
from storage.database import Database
from storage.tables import Run, Topic

if TYPE_CHECKING:
    from classifier.encoder import Embedder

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

    async def run(self, topic_ids: Sequence[int]) -> AsyncGenerator[Run | None]:
        """Each topic's finished run in turn, or None if the topic was removed before that."""
        with self.database.write() as session:
            topics = {key: topic for key in topic_ids if (topic := session.get(Topic, key))}
            tallies = {key: Tally(runs.start(session, key, self.clock()).id) for key in topics}
        async with self._gather(list(topics.values()), tallies) as gathering:
            for key in topic_ids:
                yield (
                    await self._run(topics[key], tallies[key], gathering) if key in topics else None
                )

    async def judge_again(self, topic: Topic) -> None:
        """The last stages alone, for a topic that its user has changed."""
        await asyncio.to_thread(self._sift, topic.id, set(), self.progress)

    async def _stages(self, topic: Topic, tally: Tally, gathering: Gathering) -> None:
        progress = recorded(self.database, tally.run_id, self.progress)
        await gathering.wait_for(topic.id, progress)
        await read(self.database, self.fetcher, topic.id, self.clock(), progress)
        # On a thread, so that other topics' requests don't time out meanwhile.
        await asyncio.to_thread(self._sift, topic.id, tally.notes, progress)

    def _sift(self, topic_id: int, notes: set[str], progress: Progress) -> None:
        merge(self.database, reopen(self.database, topic_id))
        judge(self.database, topic_id, lambda: self._encoder(notes), progress)

    async def _run(self, topic: Topic, tally: Tally, gathering: Gathering) -> Run | None:
        try:
            await self._stages(topic, tally, gathering)
        except Exception as error:  # noqa: BLE001 - one topic never stops the others
            _log.debug("Topic %r failed", topic.name, exc_info=True)
            tally.failed("run", f"it broke off, and the next takes it up ({error!r:.300})")
        with self.database.write() as session:
            run = session.get(Run, tally.run_id)
            if run is not None:
                runs.finish(session, run, tally.found, self.clock())
                run.errors, run.notes = sorted(tally.errors), sorted(tally.notes)
                run.health = dict(sorted(tally.health.items()))
            return run

    def _gather(self, topics: Sequence[Topic], tallies: dict[int, Tally]) -> Gathering:
        database, fetcher, limit = self.database, self.fetcher, self.max_results
        with database.read() as session:
            queues = plan(session, topics, self.offers, self.clock())
        searcher = Searcher(database, fetcher, self.offers, limit, self.clock, tallies)
        return Gathering(searcher, queues, Poller(database, fetcher, limit, tallies), topics)

    def _encoder(self, notes: set[str]) -> "Embedder | None":
        try:
            return self.encoder()
        except EncoderError as error:
            notes.add(str(error))
            return None
