"""Checks all that a night depends on, and says what to do about each fault."""

import asyncio
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime, timedelta

from crawler.errors import CrawlError
from crawler.fetch.fetcher import Fetcher
from crawler.query import parse
from crawler.sources.feed import feed_name, parse_feed
from crawler.sources.harvest import Harvest, collect
from crawler.sources.search import Search
from nightsift.digest.smtp import try_server
from nightsift.encoder import load_encoder
from nightsift.errors import NightsiftError
from nightsift.fetching import new_fetcher
from nightsift.installation import Installation, open_installation
from nightsift.leases import DAEMON, Leases, topic_lease
from nightsift.run.feeds import followers
from nightsift.run.progress import silent
from nightsift.settings import Settings
from nightsift.sources import Offers, available_sources, source_names, why_missing, without_keys
from nightsift.wording import counted
from storage import leases, outbox, topics
from storage.errors import StorageError
from storage.tables import Topic

_LEAST_FREE_BYTES = 200_000_000
_OVERDUE = timedelta(hours=1)


@dataclass(frozen=True)
class Finding:
    check: str
    ok: bool
    detail: str


def examine(settings: Settings) -> Iterator[Finding]:
    with ExitStack() as stack:
        chosen: Sequence[Topic] = ()
        try:
            installation = stack.enter_context(open_installation(settings))
            with installation.database.write() as session:
                chosen = [topic for topic in topics.of_user(session, None) if topic.due_at]
            yield _database(installation)
            yield _schedule(installation, chosen)
            yield from _outbox(installation)
        except StorageError as error:
            yield Finding("database", False, str(error))
        yield _encoder(settings)
        yield _mail(settings)
        yield from asyncio.run(_sources(settings, chosen, datetime.now().astimezone()))


def _database(installation: Installation) -> Finding:
    free = shutil.disk_usage(installation.settings.home).free
    if free < _LEAST_FREE_BYTES:
        return Finding("database", False, f"Only {free // 10**6} MB are free; make room.")
    kind = installation.database.engine.name
    return Finding("database", True, f"{kind} answers; the home has {free / 10**9:.1f} GB free.")


def _schedule(installation: Installation, chosen: Sequence[Topic]) -> Finding:
    with (ours := Leases(installation)).kept():
        ours.free_abandoned()
    with installation.database.read() as session:
        busy = leases.taken(session, installation.clock())
    serving = any(name.startswith(DAEMON) for name in busy)
    limit = installation.clock() - _OVERDUE
    late = [t for t in chosen if t.due_at and t.due_at < limit and topic_lease(t.id) not in busy]
    if late:
        problem = f"{counted(len(late), 'topic')} overdue, such as {late[0].name!r}"
        restart, start = "look at the daemon's log, and restart it", "start `nightsift serve`"
        return Finding("schedule", False, f"{problem}; {restart if serving else start}.")
    state = "The daemon is running" if serving else "No daemon is running (`nightsift serve`)"
    detail = f"{state}; of {counted(len(chosen), 'topic')}, none is overdue."
    return Finding("schedule", True, detail)


def _outbox(installation: Installation) -> Iterator[Finding]:
    with installation.database.read() as session:
        for mail in outbox.failing(session, 10):
            remedy = "Once that is mended, an admin can resend it." if mail.refused else "It waits."
            yield Finding("outbox", False, f"To {mail.user.email}: {mail.error}. {remedy}")


def _encoder(settings: Settings) -> Finding:
    try:
        encoder = load_encoder(settings.encoder, silent)
    except NightsiftError as error:
        return Finding("encoder", False, f"{error}.")
    return Finding("encoder", True, f"{settings.encoder} loads." if encoder else "Words only.")


def _mail(settings: Settings) -> Finding:
    if settings.smtp_url is None:
        detail = "Digests are saved as files; for mail, set NIGHTSIFT_SMTP_URL."
        return Finding("smtp", True, detail)
    try:
        try_server(settings.smtp_url, settings.smtp_login)
    except NightsiftError as error:
        return Finding("smtp", False, f"{error}.")
    return Finding("smtp", True, f"{settings.smtp_url} accepts us.")


async def _sources(settings: Settings, chosen: Sequence[Topic], now: datetime) -> list[Finding]:
    """One request to each source and feed that is in use."""
    offers = available_sources(settings)
    used = {n: t for t in chosen if t.queries for n in source_names(t.sources, t.feeds, offers)}
    queries = {name: topic.queries[0] for name, topic in used.items()}
    if "searxng" in offers:
        queries.setdefault("searxng", "news")
    async with new_fetcher(settings) as net:
        return await asyncio.gather(
            *(_search(net, offers, name, typed, now) for name, typed in sorted(queries.items())),
            *(_feed(net, url) for url in followers(chosen)),
        )


async def _search(
    fetcher: Fetcher, offers: Offers, name: str, typed: str, now: datetime
) -> Finding:
    if name not in offers:
        return Finding(name, False, f"{why_missing(name, offers)}.")
    search = Search(parse(typed), (), now, None, now)
    pages = offers[name].source.pages(fetcher, search)
    paging = await collect(pages, search.query, [Harvest(set, 1)], budget=1)
    if paging.error:
        problem = without_keys(str(paging.error), offers)
        return Finding(name, offers[name].best_effort, f"{problem}.")
    return Finding(name, True, "It answers." if paging.pages else "Not asked: no query suits it.")


async def _feed(fetcher: Fetcher, url: str) -> Finding:
    try:
        reply = await fetcher.feed(url)
        items = parse_feed(reply.body, reply.url)
    except CrawlError as error:
        return Finding(feed_name(url), False, f"{error}.")
    return Finding(feed_name(url), True, f"It has {counted(len(items), 'item')}.")
