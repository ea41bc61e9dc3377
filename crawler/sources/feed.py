"""An RSS, Atom or JSON feed."""

import re
from collections import Counter
from dataclasses import replace
from hashlib import blake2b
from typing import Any

import fastfeedparser

from crawler import urls
from crawler.documents import Candidate
from crawler.errors import SourceError
from crawler.sources.replies import candidate

# A fragment that names a part of a page, as `#v1.2` does. `#ref=rss` and `#more-12` only decorate.
_PLACE = re.compile(r"(?!more|(rss|atom|feed)\b)[\w.:-]{1,100}", re.ASCII)
_TOKEN = re.compile(r"(?<=/)(?=[a-zA-Z_-]*\d)[\w-]{20,}(?![^/.])", re.ASCII)


def feed_name(url: str) -> str:
    """What reports call a feed. A private one keeps its token somewhere in its address."""
    address = _TOKEN.sub("…", urls.clean(url).partition("?")[0])
    return f"feed {address}"


def parse_feed(body: bytes, url: str) -> list[Candidate]:
    """Every item, none of them matched: a feed knows no query."""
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
    link, title, author = entry.get("link") or home, entry.get("title"), entry.get("author")
    return candidate(link, title, fullest, published, base=base, matched=False, authors=[author])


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
