"""Fetch and read: gives each new candidate a document, and tries failed fetches again."""

import asyncio
import re
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from crawler import documents as crawled
from crawler import urls
from crawler.errors import CrawlError, FetchError
from crawler.fetch.fetcher import Fetcher
from crawler.read.page import read_reply
from crawler.text import words
from nightsift.documents import to_row
from nightsift.run.progress import Progress
from storage import candidates, documents
from storage.database import Database, chunks
from storage.tables import Candidate, Document

# How long a page that one topic fetched serves the others without a question to its site.
FRESH = timedelta(days=7)
# How long a fetch that failed for a passing reason waits for a run, after each failure in turn.
RETRY_AFTER = tuple(timedelta(hours=hours) for hours in (0, 0, 12, 48, 120))
_BATCH, _BATCH_SECONDS = 200, 2
# Candidates that are in memory at once.
_WINDOW = 5000
_SHELL_CHARS = 300
_SIGN_IN = re.compile(r"[/.](log-?in|sign[-_]?in|sso|auth)([/.?]|$)", re.IGNORECASE)
# Pages that are being fetched or wait to be read.
_MAX_IN_HAND = 128


@dataclass(frozen=True)
class _Unread:
    reason: str
    may_pass: bool = False
    teaser: str = ""


_Outcome = tuple[Candidate, Document | _Unread | None]
"""A candidate with its page, or why it has none, or None if it needs none."""
_Queue = deque[tuple[Candidate, Document | None]]
"""One site's candidates, with any old copy of each one's page."""


async def read(
    database: Database, fetcher: Fetcher, topic_id: int, now: datetime, progress: Progress
) -> None:
    with database.read() as session:
        unread = candidates.to_read(session, topic_id, now)
    for start in range(0, len(unread), _WINDOW):
        ids = unread[start : start + _WINDOW]
        queues = _take_what_is_at_hand(database, ids, now)

        def report(left: int, end: int = start + len(ids)) -> None:
            progress("Reading", end - left, len(unread))

        await _fetch_all(database, fetcher, queues, now, report)


async def _fetch_all(
    database: Database,
    fetcher: Fetcher,
    queues: Sequence[_Queue],
    now: datetime,
    report: Callable[[int], None],
) -> None:
    # Queued, not returned, so that no finished task keeps its page's text in memory.
    arrived: asyncio.Queue[_Outcome] = asyncio.Queue()
    slots, left = asyncio.Semaphore(_MAX_IN_HAND), sum(map(len, queues))

    async def work_through(queue: _Queue, turn: asyncio.Lock) -> None:
        while queue:
            candidate, held = queue.popleft()
            page = await _page(fetcher, turn, slots, candidate, held, now)
            arrived.put_nowait((candidate, page))

    # Two to a site: one page is read while the next is fetched.
    sites = [(queue, asyncio.Lock()) for queue in queues] * 2
    tasks = [asyncio.create_task(work_through(*site)) for site in sites]
    try:
        while left:
            batch: list[_Outcome] = []
            with suppress(TimeoutError):
                async with asyncio.timeout(_BATCH_SECONDS):
                    while len(batch) < min(left, _BATCH):
                        report(left - len(batch))
                        batch.append(await arrived.get())
            _store(database, batch, now)
            left -= len(batch)
    finally:
        for task in tasks:
            task.cancel()


def _take_what_is_at_hand(database: Database, ids: Sequence[int], now: datetime) -> list[_Queue]:
    """Serve the candidates that need no fetch. Returns the others, by site."""
    waiting = defaultdict[str, _Queue](deque)
    for part in chunks(ids):
        with database.read() as session:
            chunk = candidates.by_ids(session, part)
            pages = documents.shared(session, [one.key for one in chunk])
        served: list[_Outcome] = []
        for candidate in chunk:
            page = pages.get(candidate.key)
            if candidate.complete:
                served.append((candidate, None))
            elif page and page.stored_at >= now - FRESH:
                served.append((candidate, page))
            else:
                waiting[urls.site(candidate.url)].append((candidate, page))
        _store(database, served, now)
    return list(waiting.values())


async def _page(
    fetcher: Fetcher,
    turn: asyncio.Lock,
    slots: asyncio.Semaphore,
    candidate: Candidate,
    held: Document | None,
    now: datetime,
) -> Document | _Unread:
    try:
        async with AsyncExitStack() as in_hand:
            # No page takes a slot while it still has to wait for its site.
            async with turn:
                await fetcher.be_ready_for(candidate.url)
                await in_hand.enter_async_context(slots)
                reply = await fetcher.page(candidate.url, held.validators if held else None)
            if held and reply.is_unchanged:
                held.stored_at = now
                return held
            page = await read_reply(reply, candidate.url)
    except CrawlError as error:
        return _Unread(str(error), isinstance(error, FetchError) and error.kind.may_pass)
    except Exception as error:  # noqa: BLE001 - one page never stops the others
        return _Unread(f"reading it failed ({error!r:.200})")
    if page.wall:
        return _Unread("a challenge, paywall or error page stands in for it", teaser=page.text)
    if not page.text:
        return _Unread("it has no text")
    row = to_row(page, now, shared_key=candidate.key)
    row.validators = reply.validators
    return row


def _store(database: Database, outcomes: Sequence[_Outcome], now: datetime) -> None:
    if not outcomes:
        return
    with database.write() as session:
        for candidate, page in outcomes:
            session.add(candidate)
            again = (
                isinstance(page, _Unread) and page.may_pass and candidate.tries < len(RETRY_AFTER)
            )
            candidate.retry_at = now + RETRY_AFTER[candidate.tries] if again else None
            candidate.tries += 1
            best = _best_text(candidate, page, now)
            if candidate.document is None or not best.unread:
                candidate.document, candidate.verdict_id = best, None


def _best_text(candidate: Candidate, page: Document | _Unread | None, now: datetime) -> Document:
    """The page, unless the source gave more. What a source gave stays the topic's own."""
    if isinstance(page, Document) and _is_elsewhere(candidate, page):
        page = _Unread("an unrelated page stands in for it")
    text = candidate.snippet
    if isinstance(page, Document) and len(page.text) >= 0.8 * len(text):
        if page.title:
            return page
        text = page.text
    if isinstance(page, _Unread) and page.teaser not in text:
        text = page.teaser if text.rstrip(". …") in page.teaser else f"{text}\n{page.teaser}"
    own = crawled.Document(
        candidate.title,
        text,
        candidate.url,
        candidate.published,
        authors=tuple(candidate.authors),
        identifiers=tuple(candidate.identifiers),
    )
    unread = page.reason if isinstance(page, _Unread) else None
    return to_row(own, now, topic_id=candidate.topic_id, unread=unread)


def _is_elsewhere(candidate: Candidate, page: Document) -> bool:
    """Whether a sign-in form or a script's empty shell is there instead of what was described."""
    moved = page.url is not None and urls.key(page.url) != candidate.key
    if not moved and len(page.text) > _SHELL_CHARS:
        return False
    if moved and _SIGN_IN.search(page.url or ""):
        return True
    described = set(words(f"{candidate.title} {candidate.snippet}"))
    found = described.intersection(words(f"{page.title} {page.text}"))
    return len(described) > (2 if moved else 3) and len(found) < 0.4 * len(described)
