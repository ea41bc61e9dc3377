"""arXiv's search API."""

from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from crawler import identifiers, text, urls
from crawler.dates import parse_date
from crawler.documents import MAX_AUTHORS, Candidate
from crawler.errors import SourceError
from crawler.fetch.fetcher import Fetcher
from crawler.query import Query, Term
from crawler.sources import replies, syntax
from crawler.sources.harvest import matched
from crawler.sources.search import Pages, Search

# Papers are dated by submission, but become public days later.
_OVERLAP_DAYS = 14
_PAGE_SIZE = 200
_ATTEMPTS = 3


@dataclass(frozen=True)
class Arxiv:
    url: str = "https://export.arxiv.org/api/query"
    delay: float = 3

    async def pages(self, fetcher: Fetcher, search: Search) -> Pages:
        if (query := syntax.within(search.query, "arxiv.org")) is None:
            return
        terms = syntax.boolean(syntax.without_prefixes(query), _spell, "ANDNOT")
        window = f"[{search.start(_OVERLAP_DAYS):%Y%m%d%H%M} TO {search.end:%Y%m%d%H%M}]"
        exact = syntax.without_prefixes(query) == query
        start, total = 0, 1
        while start < total:
            entries, total = await self._page(fetcher, f"{terms} AND submittedDate:{window}", start)
            start += len(entries)
            found = [_candidate(entry, exact) for entry in entries]
            yield found if exact else _fitting(found, query)

    async def look_up(self, fetcher: Fetcher, number: str) -> list[Candidate]:
        reply = await fetcher.api(self.url, {"id_list": number}, self.delay)
        replies.require_results(reply)
        entries = replies.as_xml(reply.body, "feed").findall("{*}entry")
        # An unknown id may be answered with an entry that is no paper.
        return [_candidate(one, True) for one in entries if identifiers.arxiv(_field(one, "id"))]

    async def _page(self, fetcher: Fetcher, terms: str, start: int) -> tuple[list[Element], int]:
        params: dict[str, str | int] = {
            "search_query": terms,
            "start": start,
            "max_results": _PAGE_SIZE,
            "sortBy": "submittedDate",
            "sortOrder": "descending",
        }
        # A page that should have entries sometimes comes back empty.
        for _ in range(_ATTEMPTS):
            reply = await fetcher.api(self.url, params, self.delay)
            if reply.status != 400:
                replies.require_results(reply)
            feed = replies.as_xml(reply.body, "feed")
            entries, total = feed.findall("{*}entry"), int(_field(feed, "totalResults"))
            if entries and "/api/errors" in _field(entries[0], "id"):
                raise replies.refused(_field(entries[0], "summary"))
            if entries or start == total == 0:
                return entries, total
        raise SourceError("it keeps sending an empty page")


def _fitting(found: list[Candidate], query: Query) -> list[Candidate]:
    """The prefixes applied here. A category or an author is taken on arXiv's word."""
    rest = syntax.relaxed(
        query, lambda leaf: isinstance(leaf, Term) and leaf.field not in ("au", "cat")
    )
    if rest is None:
        return [replace(one, matched=True) for one in found]
    return [one for one in matched(found, rest) if one.matched]


def _spell(term: Term) -> str:
    plain = r"[\w.-]+" if term.field == "cat" else r"\w+"
    return f"{term.field or 'all'}:{syntax.quoted(term.words, plain)}"


def _candidate(entry: Element, matched: bool) -> Candidate:
    """Titles and abstracts are TeX, not HTML."""
    paper = identifiers.arxiv(_field(entry, "id"))
    if paper is None:
        raise replies.malformed("an entry is no paper")
    url = identifiers.address(paper)
    authors = entry.findall("{*}author")[:MAX_AUTHORS]
    return Candidate(
        key=urls.key(url),
        url=url,
        title=text.title(_field(entry, "title")),
        snippet=text.line(_field(entry, "summary")),
        published=parse_date(_field(entry, "published")),
        complete=True,
        matched=matched,
        authors=tuple(text.title(_field(author, "name")) for author in authors),
        identifiers=tuple(filter(None, [paper, identifiers.doi(_field(entry, "doi"))])),
    )


def _field(element: Element, name: str) -> str:
    return element.findtext("{*}" + name, "").strip()
