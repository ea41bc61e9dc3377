"""Fetch and read: gets the page of each new candidate, and of each whose retry is due."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, suppress
from datetime import datetime, timedelta
from itertools import count

from crawler import urls
from crawler.errors import CrawlError, FetchError
from crawler.fetch.fetcher import Fetcher
from crawler.read.page import read_reply
from nightsift.documents import to_row
from nightsift.run.progress import Progress
from nightsift.run.texts import Outcome, Unread, store_texts
from storage import candidates, documents
from storage.database import Database, chunks
from storage.tables import Candidate, Document

# How long a page that one topic fetched serves the others without a question to its site.
FRESH = timedelta(days=7)
_BATCH, _BATCH_SECONDS = 200, 2
# Candidates that are in memory at once.
_WINDOW = 5000
# Pages that are being fetched or wait to be read.
_MAX_IN_HAND = 128

_Queue = deque[tuple[Candidate, Document | None]]
"""One site's candidates, with any old copy of each one's page."""


async def read(
    database: Database, fetcher: Fetcher, topic_id: int, now: datetime, progress: Progress
) -> None:
    with database.read() as session:
        unread = sites_in_turn(candidates.to_read(session, topic_id, now))
    for start in range(0, len(unread), _WINDOW):
        ids = unread[start : start + _WINDOW]
        queues = _take_what_is_at_hand(database, ids, now)

        def report(left: int, end: int = start + len(ids)) -> None:
            progress("Reading", end - left, len(unread))

        await _fetch_all(database, fetcher, queues, now, report)


def sites_in_turn(addresses: Mapping[int, str]) -> list[int]:
    """Each site's first, then each one's second, so that no site waits for another's many."""
    turns = defaultdict[str, Iterator[int]](count)
    return sorted(addresses, key=lambda key: next(turns[urls.site(addresses[key])]))


async def _fetch_all(
    database: Database,
    fetcher: Fetcher,
    queues: Sequence[_Queue],
    now: datetime,
    report: Callable[[int], None],
) -> None:
    # Queued, not returned, so that no finished task keeps its page's text in memory.
    arrived: asyncio.Queue[Outcome] = asyncio.Queue()
    slots = asyncio.Semaphore(_MAX_IN_HAND)
    left = sum(map(len, queues))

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
            batch: list[Outcome] = []
            with suppress(TimeoutError):
                async with asyncio.timeout(_BATCH_SECONDS):
                    while len(batch) < min(left, _BATCH):
                        report(left - len(batch))
                        batch.append(await arrived.get())
            store_texts(database, batch, now)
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
        served: list[Outcome] = []
        for candidate in chunk:
            page = pages.get(candidate.key)
            if candidate.complete:
                served.append((candidate, None))
            elif page and page.stored_at >= now - FRESH:
                served.append((candidate, page))
            else:
                waiting[urls.site(candidate.url)].append((candidate, page))
        store_texts(database, served, now)
    return list(waiting.values())


async def _page(
    fetcher: Fetcher,
    turn: asyncio.Lock,
    slots: asyncio.Semaphore,
    candidate: Candidate,
    held: Document | None,
    now: datetime,
) -> Document | Unread:
    try:
        async with AsyncExitStack() as in_hand:
            async with turn:
                async with slots:
                    wait = await fetcher.wait_before(candidate.url)
                # Without a slot, which another site can use meanwhile.
                await asyncio.sleep(wait)
                await in_hand.enter_async_context(slots)
                reply = await fetcher.page(candidate.url, held.validators if held else None)
            if held and reply.is_unchanged:
                held.stored_at = now
                return held
            page = await read_reply(reply, candidate.url)
    except CrawlError as error:
        return Unread(str(error), isinstance(error, FetchError) and error.kind.may_pass)
    except Exception as error:  # noqa: BLE001 - one page never stops the others
        return Unread(f"reading it failed ({error!r:.200})")
    if page.wall:
        return Unread("a challenge, paywall or error page stands in for it", teaser=page.text)
    if not page.text:
        return Unread("it has no text")
    row = to_row(page, now, shared_key=candidate.key)
    row.validators = reply.validators
    return row
