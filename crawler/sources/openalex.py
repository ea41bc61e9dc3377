"""OpenAlex's search API: works of all scholarship."""

from dataclasses import dataclass, field
from urllib.parse import quote

from crawler import identifiers
from crawler.documents import Candidate
from crawler.errors import SourceError
from crawler.fetch.fetcher import Fetcher
from crawler.sources import replies, syntax
from crawler.sources.replies import dig, each
from crawler.sources.search import Pages, Search

# Only the publication date is free to filter on, and works arrive weeks after it.
_OVERLAP_DAYS = 30
_PAGE_SIZE = 100
_MAX_QUERY_CHARS = 1500
_FIELDS = "id,doi,ids,title,publication_date,locations,authorships,abstract_inverted_index"


@dataclass(frozen=True)
class OpenAlex:
    key: str | None = field(default=None, repr=False)
    url: str = "https://api.openalex.org/works"
    delay: float = 1

    async def pages(self, fetcher: Fetcher, search: Search) -> Pages:
        if (query := syntax.within(search.query, "openalex.org")) is None:
            return
        sent = syntax.without_prefixes(query)
        terms = syntax.boolean(sent, lambda term: syntax.quoted(term.words))
        if len(terms) > _MAX_QUERY_CHARS:
            raise replies.refused(f"it takes {_MAX_QUERY_CHARS} characters")
        filters = [
            f"from_publication_date:{search.start(_OVERLAP_DAYS).date()}",
            f"to_publication_date:{search.end.date()}",
        ]
        if search.languages:
            filters.append(f"language:{'|'.join(one.code for one in search.languages)}")
        params: dict[str, str | int] = {
            "search.title_and_abstract": terms,
            "filter": ",".join(filters),
            "sort": "publication_date:desc",
            "select": _FIELDS,
            "per_page": _PAGE_SIZE,
            "cursor": "*",
        }
        while params["cursor"]:
            body = await self._page(fetcher, params)
            works = replies.listed(body, "results")
            yield replies.present(_candidate(work, sent == query) for work in works)
            # A short page is the last, though it has a cursor. To follow that would cost quota.
            full = len(works) >= (dig(body, "meta", "per_page") or _PAGE_SIZE)
            params["cursor"] = dig(body, "meta", "next_cursor") if full else ""

    async def look_up(self, fetcher: Fetcher, doi: str) -> list[Candidate]:
        """It costs none of the daily budget, so it needs no key."""
        address = f"{self.url}/doi:{quote(doi, safe='')}"
        reply = await fetcher.api(address, {"select": _FIELDS}, self.delay)
        if reply.status == 404:
            return []
        replies.require_results(reply)
        return replies.present([_candidate(replies.as_json(reply), True)])

    async def _page(self, fetcher: Fetcher, params: dict[str, str | int]) -> object:
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        reply = await fetcher.api(self.url, params, self.delay, headers=headers)
        body = replies.as_json(reply)
        if reply.status == 400:
            raise replies.refused(dig(body, "message"))
        if reply.status == 401:
            raise SourceError("it refused the key; check NIGHTSIFT_OPENALEX_KEY")
        if reply.status in (409, 429) or (reply.status == 503 and not self.key):
            raise replies.throttled("" if self.key else "set a free NIGHTSIFT_OPENALEX_KEY")
        reply.require_success()
        return body


def _candidate(work: object, matched: bool) -> Candidate | None:
    landing_pages = list(filter(None, each(dig(work, "locations"), "landing_page_url")))
    doi = identifiers.doi(dig(work, "doi"))
    abstract = _abstract(dig(work, "abstract_inverted_index"))
    published = str(dig(work, "publication_date"))
    return replies.candidate(
        identifiers.address(doi) if doi else next(iter(landing_pages), dig(work, "id")),
        dig(work, "title"),
        abstract,
        # The first of January stands in for an unknown day.
        None if published.endswith("-01-01") else published,
        complete=bool(abstract) or not (doi or landing_pages),
        matched=matched,
        authors=each(dig(work, "authorships"), "author", "display_name"),
        identifiers=[
            doi,
            identifiers.pmid(dig(work, "ids", "pmid")),
            *map(identifiers.arxiv, landing_pages),
        ],
    )


def _abstract(index: object) -> str:
    """From a table of each word's places."""
    words = index.items() if isinstance(index, dict) else ()
    return " ".join(word for _, word in sorted((at, word) for word, ats in words for at in ats))
