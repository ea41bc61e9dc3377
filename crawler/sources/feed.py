"""An RSS, Atom or JSON feed."""

import re
from collections import Counter
from collections.abc import AsyncGenerator
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Any

import fastfeedparser

from crawler import urls
from crawler.documents import Candidate
from crawler.errors import SourceError
from crawler.fetch.fetcher import Fetcher
from crawler.matching import Content
from crawler.query import Query
from crawler.sources.search import Window, make_candidate

# A fragment that names a part of a page, as `#v1.2` does. `#ref=rss` and `#more-12` only decorate.
_PLACE = re.compile(r"(?!more|(rss|atom|feed)\b)[\w.:-]{1,100}", re.ASCII)


@dataclass(frozen=True)
class Feed:
    url: str

    @property
    def name(self) -> str:
        # A private feed keeps its token in the query or the credentials.
        return f"feed {urls.clean(self.url).partition('?')[0]}"

    async def pages(
        self, fetcher: Fetcher, query: Query | None, window: Window
    ) -> AsyncGenerator[list[Candidate]]:
        """Every item: one whose teaser lacks the query's words may have them in its page."""
        reply = await fetcher.feed(self.url)
        items = parse_feed(reply.body, reply.url)
        if query is not None:
            items = [
                replace(
                    item, matched=Content(f"{item.title}\n{item.snippet}", item.url).fits(query)
                )
                for item in items
            ]
        yield sorted(items, key=lambda item: not item.matched)


def parse_feed(body: bytes, url: str) -> list[Candidate]:
    try:
        # Given bytes, the parser makes no request of its own.
        feed = fastfeedparser.parse(body, include_media=False, include_tags=False)
    except ValueError as error:
        raise SourceError("it is not an RSS, Atom or JSON feed; check its address") from error
    home = urls.absolute(feed["feed"].get("link") or "/", url) or urls.absolute("/", url)
    found = [(entry, _candidate(entry, home, url)) for entry in feed["entries"]]
    items = [(entry, item) for entry, item in found if item]
    sharers = Counter(key for key, _ in {(item.key, item.title) for _, item in items})
    return [_placed(item, entry, sharers[item.key] > 2) for entry, item in items]


def _candidate(entry: dict[str, Any], home: str | None, base: str) -> Candidate | None:
    texts = [part.get("value") for part in entry.get("content") or []] + [entry.get("description")]
    fullest = max((text for text in texts if isinstance(text, str)), key=len, default="")
    published = entry.get("published") or entry.get("updated")
    return make_candidate(entry.get("link") or home, entry.get("title"), fullest, published, base)


def _placed(item: Candidate, entry: dict[str, Any], crowded: bool) -> Candidate:
    """An item with no page of its own, as in a changelog, is a record: its text is all there is."""
    link = str(entry.get("link") or "")
    place = link.partition("#")[2]
    if not _PLACE.fullmatch(place):
        if link and not crowded:
            return item
        guid = entry.get("id") if entry.get("id") != link else None
        identity = str(guid or item.title or item.snippet).encode(errors="replace")
        place = blake2b(identity, digest_size=6).hexdigest()
    url = f"{item.url.partition('#')[0]}#{place}"
    return replace(item, url=url, key=urls.part_key(url), complete=True)
