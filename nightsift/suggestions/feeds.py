"""Suggests the feeds of sites that keep giving hits."""

import asyncio
import logging
from collections.abc import Sequence

from crawler import urls
from crawler.fetch.fetcher import Fetcher
from crawler.sources.feed import parse_feed
from nightsift.wording import counted
from storage import suggestions
from storage.database import Database
from storage.tables import Advice, Suggestion, Topic

_log = logging.getLogger(__name__)

_RECENT_VERDICTS = 5000
_LEAST_HITS = 3
_MOST_FEEDS = 5


async def suggest_feeds(
    database: Database, fetcher: Fetcher, topic: Topic, dismissed: Sequence[Suggestion]
) -> list[Suggestion]:
    """Each is fetched once first: pages go on naming feeds that are long dead."""
    with database.read() as session:
        named = suggestions.named_feeds(session, topic.id, _RECENT_VERDICTS)
    settled = set(map(urls.key, [*topic.feeds, *(one.value for one in dismissed)]))
    worthy = [
        (site, feed, hits)
        for site, feed, hits in named
        if hits >= _LEAST_HITS and urls.key(feed) not in settled
    ]
    return [
        Suggestion(
            kind=Advice.FEED, value=feed, reason=f"{site} has given {counted(hits, 'hit')} lately"
        )
        for site, feed, hits in worthy[:_MOST_FEEDS]
        if await _has_items(fetcher, feed)
    ]


async def _has_items(fetcher: Fetcher, feed: str) -> bool:
    try:
        reply = await fetcher.feed(feed)
        return bool(await asyncio.to_thread(parse_feed, reply.body, reply.url))
    except Exception:  # noqa: BLE001 - one site never stops the others
        _log.debug("The feed %s can't be read", feed, exc_info=True)
        return False
