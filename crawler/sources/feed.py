"""An RSS, Atom or JSON feed."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import blake2b
from html.entities import html5
from typing import Any, Protocol

import fastfeedparser
from w3lib.encoding import html_to_unicode

from crawler import urls
from crawler.documents import Candidate
from crawler.errors import SourceError
from crawler.sources.replies import candidate

# A fragment that names a part of a page, as `#v1.2` does. `#ref=rss` and `#more-12` only decorate.
_PLACE = re.compile(r"(?!\.|more|(rss|atom|feed)\b)[\w.:-]{1,100}", re.ASCII)
_TOKEN = re.compile(r"(?<=/)(?=[a-zA-Z_-]*\d)[\w-]{20,}(?![^/.])", re.ASCII)
_AMPERSAND = re.compile(
    rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)(?:\w+;)?",
    re.DOTALL,
)
_END = re.compile(rb"</(\w+:)?(rss|feed|rdf|channel)\s*>", re.IGNORECASE)


class Edition(Protocol):
    """What a feed has given under a link, as a candidate here or in storage."""

    @property
    def guid(self) -> str | None: ...
    @property
    def title(self) -> str: ...
    @property
    def snippet(self) -> str: ...


def feed_name(url: str) -> str:
    """What reports call a feed. A private one keeps its token somewhere in its address."""
    address = _TOKEN.sub("…", urls.clean(url).partition("?")[0])
    return f"feed {address}"


def parse_feed(body: bytes, url: str, content_type: str = "") -> list[Candidate]:
    """Every item, none of them matched: a feed knows no query."""
    if "charset" in content_type and b"encoding=" not in body[:200]:
        body = html_to_unicode(content_type, body)[1].encode()
    is_xml = not body.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") and b"\0" not in body[:4]
    try:
        # Given bytes, the parser makes no request of its own.
        mended = _AMPERSAND.sub(_mend, body) if is_xml else body
        feed = fastfeedparser.parse(mended, include_media=False, include_tags=False)
    except ValueError as error:
        raise SourceError("it is not an RSS, Atom or JSON feed; check its address") from error
    # Of a feed that is cut off, the last item is only half there.
    entries = feed["entries"][: -1 if is_xml and not _END.search(body) else None]
    home = urls.absolute(feed["feed"].get("link") or "/", url) or urls.absolute("/", url)
    found = [(str(entry.get("link") or ""), _candidate(entry, home, url)) for entry in entries]
    items = [(link, item) for link, item in found if item]
    sharers = Counter(key for key, *_ in {(item.key, item.title, item.guid) for _, item in items})
    placed = [_placed(item, link, sharers[item.key]) for link, item in items]
    return apart_from({item.key: item for item in placed}, placed)


def apart_from(held: Mapping[str, Edition], items: Sequence[Candidate]) -> list[Candidate]:
    """A status feed gives each item the same link. One with another guid and text is new."""

    def is_other(item: Candidate, first: Edition) -> bool:
        renamed = bool(item.guid and first.guid) and item.guid != first.guid
        return renamed and (item.title, item.snippet) != (first.title, first.snippet)

    return [_record(item) if is_other(item, held.get(item.key, item)) else item for item in items]


def _mend(found: re.Match[bytes]) -> bytes:
    """After one `&nbsp;` or bare `&`, the parser would drop every entity in the feed."""
    if found[0].startswith(b"<"):
        return found[0]
    meant = html5.get(found[0][1:].decode())
    return b"".join(b"&#%d;" % ord(char) for char in meant) if meant else b"&amp;" + found[0][1:]


def _candidate(entry: dict[str, Any], home: str | None, base: str) -> Candidate | None:
    texts = [part.get("value") for part in entry.get("content") or []] + [entry.get("description")]
    fullest = max((text for text in texts if isinstance(text, str)), key=len, default="")
    published = entry.get("published") or entry.get("updated")
    link, title, author = entry.get("link") or home, entry.get("title"), entry.get("author")
    item = candidate(link, title, fullest, published, base=base, matched=False, authors=[author])
    # Some publishers number an article's revisions in its guid's fragment.
    guid = str(entry.get("id") or link)
    is_link = re.sub(r"#\d{1,2}$", "", guid) == str(link).partition("?")[0] or guid == link
    return replace(item, guid=_hashed(guid)) if item and not is_link else item


def _placed(item: Candidate, link: str, sharers: int) -> Candidate:
    place = link.partition("#")[2]
    if _PLACE.fullmatch(place) and (sharers > 1 or any(map(str.isdigit, place))):
        return _record(item, place)
    return item if link and sharers <= 2 else _record(item)


def _record(item: Candidate, place: str | None = None) -> Candidate:
    """An item with no page of its own, as in a changelog: its text is all there is."""
    place = place or item.guid or _hashed(item.title or item.snippet)
    url = f"{item.url.partition('#')[0]}#{place}"
    return replace(item, url=url, key=urls.part_key(url), complete=True)


def _hashed(value: str) -> str:
    return blake2b(value.encode(errors="replace"), digest_size=6).hexdigest()
