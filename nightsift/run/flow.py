"""The flow that the scheduler and the command line both call."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from crawler.fetch.fetcher import Fetcher
from crawler.sources.search import Source
from nightsift.errors import EncoderError
from nightsift.installation import Clock
from nightsift.run.judge import judge
from nightsift.run.merge import merge
from nightsift.run.progress import Progress
from nightsift.run.read import read
from nightsift.run.search import search
from nightsift.run.tally import Tally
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
    sources: Mapping[str, Source]
    max_results: int
    encoder: "Callable[[], Embedder | None]"
    """Called only when there is something to judge. It may raise EncoderError."""
    clock: Clock
    progress: Progress

    async def run(self, topic_id: int) -> Run | None:
        """The finished run, or None if the topic was removed before it got there."""
        with self.database.write() as session:
            topic = session.get(Topic, topic_id)
            if topic is None:
                return None
            tally = Tally(runs.start(session, topic_id, self.clock()).id)
        try:
            await self._stages(topic, tally)
        except Exception as error:  # noqa: BLE001 - one topic never stops the others
            _log.debug("Topic %r failed", topic.name, exc_info=True)
            tally.errors.append(f"run: it broke off, and the next takes it up ({error!r:.300})")
        with self.database.write() as session:
            run = session.get(Run, tally.run_id)
            if run is not None:
                runs.finish(session, run, tally.found, self.clock())
                run.errors, run.notes = tally.errors, tally.notes
            return run

    async def _stages(self, topic: Topic, tally: Tally) -> None:
        database, fetcher, progress, now = self.database, self.fetcher, self.progress, self.clock()
        await search(database, fetcher, topic, self.sources, self.max_results, now, tally, progress)
        await read(database, fetcher, topic.id, now, progress)
        merge(database, topic)
        judge(database, topic.id, lambda: self._encoder(tally), progress)

    def _encoder(self, tally: Tally) -> "Embedder | None":
        try:
            return self.encoder()
        except EncoderError as error:
            tally.notes.append(str(error))
            return None
