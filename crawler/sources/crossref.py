"""Crossref's API: every newly registered DOI, ranked by a bag of words."""

import re
from dataclasses import dataclass
from urllib.parse import quote

from crawler import identifiers
from crawler.documents import Candidate
from crawler.fetch.fetcher import Fetcher
from crawler.query import Term, leaves
from crawler.sources import replies, syntax
from crawler.sources.harvest import matched
from crawler.sources.replies import dig, each
from crawler.sources.search import Pages, Search

_OVERLAP_DAYS = 3
_PAGE_SIZE = 200
# Any one word makes a match, so the results never end; those that fit the query rank first.
_MAX_ROWS = 1000
_HEADING = re.compile(r"^\s*<jats:title>(Abstract|Summary)</jats:title>", re.IGNORECASE)


@dataclass(frozen=True)
class Crossref:
    email: str | None = None
    url: str = "https://api.crossref.org/works"
    delay: float = 1

    async def pages(self, fetcher: Fetcher, search: Search) -> Pages:
        if (query := syntax.within(search.query, "doi.org")) is None:
            return
        params: dict[str, str | int] = {
            "query": " ".join(leaf.words for leaf in leaves(query) if isinstance(leaf, Term)),
            "filter": f"from-created-date:{search.start(_OVERLAP_DAYS).date()}",
            "select": "DOI,title,abstract,author,published",
            "rows": _PAGE_SIZE,
            **({"mailto": self.email} if self.email else {}),
        }
        for offset in range(0, _MAX_ROWS, _PAGE_SIZE):
            reply = await fetcher.api(self.url, params | {"offset": offset}, self.delay)
            body = replies.as_json(reply)
            if reply.status == 400:
                raise replies.refused(dig(body, "message", 0, "message"))
            replies.require_results(reply)
            items = replies.listed(body, "message", "items")
            found = matched(replies.present(map(read_work, items)), query)
            fitting = [one for one in found if one.matched]
            yield fitting
            if len(items) < _PAGE_SIZE or not fitting:
                return

    async def look_up(self, fetcher: Fetcher, doi: str) -> list[Candidate]:
        reply = await fetcher.api(f"{self.url}/{quote(doi, safe='')}", {}, self.delay)
        if reply.status == 404:
            return []
        replies.require_results(reply)
        return replies.present([read_work(dig(replies.as_json(reply), "message"))])


def read_work(item: object) -> Candidate | None:
    doi = identifiers.doi(dig(item, "DOI"))
    abstract = _HEADING.sub("", str(dig(item, "abstract") or ""))
    names = zip(*(each(dig(item, "author"), part) for part in ("given", "family")), strict=True)
    return replies.candidate(
        doi and identifiers.address(doi),
        dig(item, "title", 0),
        re.sub("(</?)jats:(?!title)", r"\1", abstract.replace("jats:title", "h4")),
        "-".join(map(str, each(dig(item, "published", "date-parts", 0)))),
        complete=bool(abstract),
        matched=False,
        authors=[" ".join(filter(None, name)) for name in names],
        identifiers=[doi],
    )
