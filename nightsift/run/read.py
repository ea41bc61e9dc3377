"""Fetch and read: gives each new candidate a document."""

import asyncio
from collections.abc import Sequence
from datetime import datetime, timedelta

from crawler import documents as crawled
from crawler import urls
from crawler.errors import CrawlError
from crawler.fetch.fetcher import Fetcher
from crawler.read.page import fetch_page
from crawler.text import words
from nightsift.documents import to_row
from nightsift.run.progress import Progress
from storage import candidates, documents
from storage.database import Database, chunks
from storage.tables import Candidate, Document

# How long a page that one topic fetched serves the others.
FRESH = timedelta(days=7)
_BATCH = 50

Outcome = tuple[Candidate, Document | str | None]
"""A candidate with its page, or the reason why it has none, or None if it needs none."""


async def read(
    database: Database, fetcher: Fetcher, topic_id: int, now: datetime, progress: Progress
) -> None:
    waiting = _take_what_is_at_hand(database, topic_id, now)
    # Queued, not returned, so that no finished task keeps its page's text in memory.
    arrived: asyncio.Queue[Outcome] = asyncio.Queue()

    async def fetch(candidate: Candidate) -> None:
        arrived.put_nowait((candidate, await _page(fetcher, candidate, now)))

    tasks = [asyncio.create_task(fetch(candidate)) for candidate in waiting]
    batch: list[Outcome] = []
    try:
        for done in range(len(tasks)):
            progress("Reading", done, len(tasks))
            batch.append(await arrived.get())
            if len(batch) == _BATCH:
                _store(database, batch, now)
                batch = []
    finally:
        for task in tasks:
            task.cancel()
    _store(database, batch, now)


def _take_what_is_at_hand(database: Database, topic_id: int, now: datetime) -> list[Candidate]:
    """Serve the candidates that need no fetch, and return the others."""
    with database.read() as session:
        unread = candidates.to_read(session, topic_id)
    waiting = []
    for chunk in chunks(unread):
        with database.read() as session:
            pages = documents.shared(session, [one.key for one in chunk], now - FRESH)
        served: list[Outcome] = []
        for candidate in chunk:
            if candidate.complete:
                served.append((candidate, None))
            elif candidate.key in pages:
                served.append((candidate, pages[candidate.key]))
            else:
                waiting.append(candidate)
        _store(database, served, now)
    return waiting


async def _page(fetcher: Fetcher, candidate: Candidate, now: datetime) -> Document | str:
    try:
        page = await fetch_page(fetcher, candidate.url)
    except CrawlError as error:
        return str(error)
    except Exception as error:  # noqa: BLE001 - one page never stops the others
        return f"reading it failed ({error!r:.200})"
    if page.wall:
        return "a challenge or error page stands in for it"
    return to_row(page, now, shared_key=candidate.key) if page.text else "it has no text"


def _store(database: Database, outcomes: Sequence[Outcome], now: datetime) -> None:
    chosen = {candidate.id: _best_text(candidate, page, now) for candidate, page in outcomes}
    with database.write() as session:
        session.add_all(page for _, page in outcomes if isinstance(page, Document))
        session.add_all(chosen.values())
        session.flush()
        candidates.set_documents(session, {key: row.id for key, row in chosen.items()})


def _best_text(candidate: Candidate, page: Document | str | None, now: datetime) -> Document:
    """The page, unless the source gave more. What a source gave stays the topic's own."""
    if isinstance(page, Document) and _is_elsewhere(candidate, page):
        page = "it redirects to an unrelated page"
    text = candidate.snippet
    if isinstance(page, Document) and len(page.text) >= 0.8 * len(text):
        if page.title:
            return page
        text = page.text
    own = crawled.Document(candidate.title, text, candidate.url, candidate.published)
    unread = page if isinstance(page, str) else None
    return to_row(own, now, topic_id=candidate.topic_id, unread=unread)


def _is_elsewhere(candidate: Candidate, page: Document) -> bool:
    """Whether a redirect, as to a sign-in form, has led away from what the source described."""
    if page.url is None or urls.key(page.url) == candidate.key:
        return False
    described = set(words(f"{candidate.title} {candidate.snippet}"))
    found = described.intersection(words(f"{page.title} {page.text}"))
    return len(described) > 3 and len(found) < 0.4 * len(described)
