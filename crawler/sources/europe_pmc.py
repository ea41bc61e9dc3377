"""Europe PMC's search API: the life sciences, with PubMed and preprints."""

from dataclasses import dataclass
from datetime import date, timedelta
from urllib.parse import quote

from crawler import identifiers
from crawler.documents import Candidate
from crawler.fetch.fetcher import Fetcher
from crawler.query import Term
from crawler.sources import replies, syntax
from crawler.sources.replies import dig
from crawler.sources.search import Pages, Search

_OVERLAP_DAYS = 3
_PAGE_SIZE = 200
_ATTEMPTS = 4
_FIELDS = {"": "TITLE_ABS", "ti": "TITLE", "abs": "ABSTRACT", "au": "AUTH"}


@dataclass(frozen=True)
class EuropePmc:
    url: str = "https://www.ebi.ac.uk/europepmc/webservices/rest/search"
    delay: float = 0.2

    async def pages(self, fetcher: Fetcher, search: Search) -> Pages:
        if (query := syntax.within(search.query, "europepmc.org")) is None:
            return
        terms = syntax.boolean(query, _spell)
        codes = [language.library_code for language in search.languages]
        # Nearly all records are in English, and not all say so.
        if codes and "eng" not in codes:
            terms += f" AND ({' OR '.join(f'LANG:{code}' for code in codes)})"
        for first, last in _spans(search):
            cursor, dated = "*", f"{terms} AND FIRST_IDATE:[{first} TO {last}]"
            while True:
                body = await self._page(fetcher, dated, cursor)
                results = replies.listed(body, "resultList", "result")
                yield replies.present(map(_candidate, results))
                if not results or dig(body, "nextCursorMark") in (None, cursor):
                    break
                cursor = dig(body, "nextCursorMark")

    async def look_up(self, fetcher: Fetcher, doi: str) -> list[Candidate]:
        body = await self._page(fetcher, f"DOI:{syntax.quoted(doi)}", "*")
        return replies.present(map(_candidate, replies.listed(body, "resultList", "result")))

    async def _page(self, fetcher: Fetcher, terms: str, cursor: str) -> object:
        params: dict[str, str | int] = {
            "query": terms,
            "format": "json",
            "resultType": "core",
            "synonym": "false",
            "sort": "P_PDATE_D desc",
            "pageSize": _PAGE_SIZE,
            "cursorMark": cursor,
        }
        # One valid call in five gets a reply with nothing but the API's version.
        for _ in range(_ATTEMPTS):
            reply = await fetcher.api(self.url, params, self.delay)
            body = replies.as_json(reply)
            if dig(body, "errMsg") and not reply.is_busy:
                raise replies.refused(dig(body, "errMsg"))
            replies.require_results(reply)
            if dig(body, "hitCount") is not None:
                return body
        raise replies.malformed()


def _spans(search: Search) -> list[tuple[date, date]]:
    """It can't sort by day of indexing, so the days since the last search go before a backlog."""
    first, last = search.start(_OVERLAP_DAYS).date(), search.end.date()
    if search.asked is None or search.asked <= search.since:
        return [(first, last)]
    recent = search.asked.date()
    return [(recent, last), (first, recent - timedelta(days=1))]


def _spell(term: Term) -> str:
    words = syntax.quoted(term.words)
    return f"{_FIELDS[term.field]}:{words}{'*' if term.prefix and words.isalnum() else ''}"


def _candidate(result: object) -> Candidate | None:
    source, number, abstract = (dig(result, name) for name in ("source", "id", "abstractText"))
    if not source or not number:
        return None
    doi = identifiers.doi(dig(result, "doi"))
    # Its own pages show no more than the reply has, but the publisher's may.
    elsewhere = identifiers.address(doi) if doi and not abstract else None
    # A journal's issue can be dated months ahead.
    dates = [dig(result, name) for name in ("firstPublicationDate", "firstIndexDate")]
    return replies.candidate(
        elsewhere or f"https://europepmc.org/article/{quote(str(source))}/{quote(str(number))}",
        dig(result, "title"),
        abstract,
        min(filter(None, map(replies.day, dates)), default=""),
        complete=not elsewhere,
        authors=str(dig(result, "authorString") or "").rstrip(".").split(","),
        identifiers=[doi, identifiers.pmid(dig(result, "pmid"))],
    )
