"""Updates: asks for watched hits' pages again, and notes what has been added to them."""

import asyncio
from datetime import datetime, timedelta

from crawler.changes import new_passages
from crawler.documents import MAX_TEXT_CHARS
from crawler.errors import CrawlError
from crawler.fetch.fetcher import Fetcher
from crawler.read.page import read_reply
from nightsift.run.progress import Progress
from storage import readings, watches
from storage.database import Database, chunks
from storage.tables import Document, Topic, Verdict, Watch

MAX_VISITS = 500
MAX_DAYS = 64
# So that a page that was read late in one run is due at the start of a later one.
_SLACK = timedelta(hours=4)
_BATCH = 50


async def revisit(
    database: Database, fetcher: Fetcher, topic_id: int, now: datetime, progress: Progress
) -> None:
    with database.read() as session:
        topic = session.get_one(Topic, topic_id)
        due = watches.due(session, topic, now, now - timedelta(days=1) + _SLACK, MAX_VISITS)
    for number, batch in enumerate(chunks(due, _BATCH)):
        progress("Revisiting", number * _BATCH, len(due))
        visits = (_visit(fetcher, verdict, watch, now) for verdict, watch in batch)
        outcomes = await asyncio.gather(*visits)
        with database.write() as session:
            for watch, passages in outcomes:
                session.merge(watch)
                if passages:
                    owner = topic.user_id if topic.watch_all else None
                    readings.add_news(session, watch.verdict_id, owner, " ".join(passages))


async def _visit(
    fetcher: Fetcher, verdict: Verdict, watch: Watch | None, now: datetime
) -> tuple[Watch, list[str]]:
    """The wait doubles while nothing changes."""
    document = verdict.document
    watch = watch or Watch(verdict_id=verdict.id, days=1, validators=document.validators, added="")
    try:
        passages = await _look(fetcher, document, watch)
    except CrawlError:
        passages = []
    watch.added = "\n".join([watch.added, *passages])[-MAX_TEXT_CHARS:]
    watch.days = 1 if passages else min(2 * watch.days, MAX_DAYS)
    watch.due_at = now + timedelta(days=watch.days) - _SLACK
    return watch, passages


async def _look(fetcher: Fetcher, document: Document, watch: Watch) -> list[str]:
    reply = await fetcher.page(document.url or "", watch.validators)
    if reply.is_unchanged:
        return []
    page = await read_reply(reply, document.url or "")
    if page.wall or page.url != document.url:
        return []
    watch.validators = reply.validators
    return new_passages(f"{document.title}\n{document.text}\n{watch.added}", page.text)
