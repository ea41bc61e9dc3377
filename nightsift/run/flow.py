"""The flow that the scheduler and the command line both call."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass

from crawler.fetch.fetcher import Fetcher
from crawler.sources.search import Source
from nightsift.installation import Clock
from nightsift.run.judge import judge
from nightsift.run.merge import merge
from nightsift.run.progress import Progress
from nightsift.run.read import read
from nightsift.run.search import search
from nightsift.run.tally import Tally
from storage import runs
from storage.database import Database
from storage.errors import StorageError
from storage.tables import Run, Topic

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Flow:
    """Each stage takes its work from the database and commits it, so a killed run resumes."""

    database: Database
    fetcher: Fetcher
    sources: Mapping[str, Source]
    max_results: int
    clock: Clock
    progress: Progress

    async def run(self, topic: Topic) -> Run:
        database, fetcher, progress, now = self.database, self.fetcher, self.progress, self.clock()
        with database.write() as session:
            tally = Tally(runs.start(session, topic.id, now).id)
        try:
            await search(
                database, fetcher, topic, self.sources, self.max_results, now, tally, progress
            )
            await read(database, fetcher, topic.id, now, progress)
            merge(database, topic)
            judge(database, topic.id, progress)
        except StorageError:
            raise
        except Exception as error:  # noqa: BLE001 - one topic never stops the others
            _log.debug("Topic %r failed", topic.name, exc_info=True)
            tally.errors.append(f"the run broke off ({error!r:.200}); the next one takes it up")
        with database.write() as session:
            return runs.finish(
                session, tally.run_id, tally.found, tally.errors, tally.notes, self.clock()
            )
