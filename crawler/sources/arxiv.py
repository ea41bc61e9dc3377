"""arXiv's search API."""

import re
from collections.abc import AsyncGenerator
from dataclasses import dataclass
from datetime import UTC, timedelta
from xml.etree import ElementTree

from crawler import text, urls
from crawler.dates import parse_date
from crawler.documents import Candidate
from crawler.errors import SourceError
from crawler.fetch.fetcher import Fetcher
from crawler.query import AllOf, AnyOf, Query, Site, Term, leaves
from crawler.sources.search import Window

# Papers are dated by submission, but become public days later.
LOOK_BACK = timedelta(days=14)
_PAGE_SIZE = 200
_ATTEMPTS = 3
_NAMESPACES = {"": "http://www.w3.org/2005/Atom", "os": "http://a9.com/-/spec/opensearch/1.1/"}
_PAPER = re.compile(r"arxiv\.org/abs/([\w./-]+?)(?:v\d+)?$", re.ASCII)


@dataclass(frozen=True)
class Arxiv:
    url: str = "https://export.arxiv.org/api/query"
    delay: float = 3
    """arXiv's terms allow one request in three seconds."""
    name = "arxiv"

    async def pages(
        self, fetcher: Fetcher, query: Query | None, window: Window
    ) -> AsyncGenerator[list[Candidate]]:
        if query is None or (terms := render(query)) is None:
            return
        first = ((window.since or window.now) - LOOK_BACK).astimezone(UTC)
        last = window.now.astimezone(UTC)
        search = f"{terms} AND submittedDate:[{first:%Y%m%d%H%M} TO {last:%Y%m%d%H%M}]"
        matched = not _names_a_site(query)
        start, total = 0, 1
        while start < total:
            entries, total = await self._page(fetcher, search, start)
            start += len(entries)
            yield [_candidate(entry, matched) for entry in entries]

    async def _page(
        self, fetcher: Fetcher, search: str, start: int
    ) -> tuple[list[ElementTree.Element], int]:
        params: dict[str, str | int] = {
            "search_query": search,
            "start": start,
            "max_results": _PAGE_SIZE,
            "sortBy": "submittedDate",
            "sortOrder": "descending",
        }
        # A page that should have entries sometimes comes back empty.
        for _ in range(_ATTEMPTS):
            reply = await fetcher.api(self.url, params, self.delay)
            if reply.status != 400:
                reply.require_success()
            entries, total = parse_page(reply.body)
            if entries or start == total == 0:
                return entries, total
        raise SourceError("it keeps sending an empty page; the next run asks again")


def parse_page(body: bytes) -> tuple[list[ElementTree.Element], int]:
    """A reply's entries, and how many the whole search has."""
    try:
        feed = ElementTree.fromstring(body)
        total = int(_field(feed, "os:totalResults"))
    except (ElementTree.ParseError, ValueError) as error:
        raise SourceError("its reply is not a list of papers; the next run asks again") from error
    entries = feed.findall("entry", _NAMESPACES)
    if entries and "/api/errors" in _field(entries[0], "id"):
        raise SourceError(f"it refused the query: {text.title(_field(entries[0], 'summary'))}")
    return entries, total


def render(query: Query) -> str | None:
    """The query with every field and operator written out, less the sites, which arXiv lacks."""
    match query:
        case Term(words, field=field):
            plain = re.fullmatch(r"[\w.-]+" if field == "cat" else r"\w+", words)
            return f"{field or 'all'}:{words}" if plain else f'{field or "all"}:"{words}"'
        case Site():
            return None
        case AnyOf(options):
            rendered = [render(option) for option in options]
            return f"({' OR '.join(filter(None, rendered))})" if all(rendered) else None
        case AllOf(required, excluded):
            wanted = " AND ".join(filter(None, map(render, required)))
            unwanted = [f" ANDNOT {render(part)}" for part in excluded if not _names_a_site(part)]
            return f"({wanted}{''.join(unwanted)})" if wanted else None


def _names_a_site(query: Query) -> bool:
    return any(isinstance(leaf, Site) for leaf in leaves(query, excluded=True))


def _candidate(entry: ElementTree.Element, matched: bool) -> Candidate:
    paper = _PAPER.search(_field(entry, "id"))
    if paper is None:
        raise SourceError("its reply has an entry that is no paper; the next run asks again")
    url = f"https://arxiv.org/abs/{paper[1]}"
    return Candidate(
        key=urls.key(url),
        url=url,
        title=text.title(_field(entry, "title")),
        snippet=text.line(_field(entry, "summary")),
        published=parse_date(_field(entry, "published")),
        complete=True,
        matched=matched,
    )


def _field(element: ElementTree.Element, name: str) -> str:
    return element.findtext(name, "", _NAMESPACES).strip()
