"""Fetches the text of the examples that a large import brought without one."""

import asyncio
from dataclasses import replace
from datetime import datetime

from crawler import documents
from crawler.errors import CrawlError
from crawler.fetch.fetcher import Fetcher
from crawler.inputs.complete import complete
from nightsift.documents import from_row, to_row
from nightsift.groups import Groups, fingerprint_of
from nightsift.run.progress import Progress
from nightsift.topics import judge_again
from storage import examples, topics
from storage.database import Database, chunks
from storage.tables import Example, Topic

# The rest waits for the next pass, so that the topic is not kept from its run for hours.
MAX_PER_PASS = 500
_BATCH = 20


async def complete_examples(
    database: Database, fetcher: Fetcher, topic_id: int, now: datetime, progress: Progress
) -> None:
    with database.read() as session:
        found = examples.incomplete(session, topic_id, MAX_PER_PASS)
        waiting = [(one.id, from_row(one.verdict.document)) for one in found]
    for number, batch in enumerate(chunks(waiting, _BATCH)):
        progress("Completing examples", number * _BATCH, len(waiting))
        outcomes = await asyncio.gather(*(completed(one, fetcher) for _, one in batch))
        for (key, before), outcome in zip(batch, outcomes, strict=True):
            _store(database, topic_id, key, before, outcome, now)


async def completed(document: documents.Document, fetcher: Fetcher) -> documents.Document | str:
    """The fuller document, or why there is none."""
    try:
        return await complete(document, fetcher)
    except CrawlError as error:
        return str(error)
    except Exception as error:  # noqa: BLE001 - one page never stops the others
        return f"reading it failed ({error!r:.200})"


def _store(
    database: Database,
    topic_id: int,
    example_id: int,
    before: documents.Document,
    outcome: documents.Document | str,
    now: datetime,
) -> None:
    document, problem = (before, outcome) if isinstance(outcome, str) else (outcome, None)
    row = to_row(replace(document, canonical=None), now, topic_id=topic_id, unread=problem)
    with database.write() as session:
        example = session.get(Example, example_id) if topics.hold(session, topic_id) else None
        if example is None:
            return
        example.incomplete = False
        if not example.verdict.document.text:
            fingerprint = fingerprint_of(row)
            groups = Groups(session, topic_id, [fingerprint])
            example.verdict.document, example.verdict.signature = row, fingerprint.wording.signature
            groups.index(example.verdict, fingerprint)
            groups.save()
        judge_again(session.get_one(Topic, topic_id), now)
