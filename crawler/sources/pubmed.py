"""PubMed's E-utilities: one call for the ids, and another for their records."""

from dataclasses import dataclass
from xml.etree.ElementTree import Element

from crawler import identifiers
from crawler.documents import Candidate
from crawler.fetch.fetcher import Fetcher
from crawler.query import Term
from crawler.sources import replies, syntax
from crawler.sources.search import Pages, Search

_OVERLAP_DAYS = 3
_PAGE_SIZE = 100
_FIELDS = {"": "tiab", "ti": "ti", "abs": "tiab", "au": "au"}


@dataclass(frozen=True)
class Pubmed:
    email: str | None = None
    url: str = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
    delay: float = 0.4

    async def pages(self, fetcher: Fetcher, search: Search) -> Pages:
        if (query := syntax.within(search.query, "pubmed.ncbi.nlm.nih.gov")) is None:
            return
        terms = syntax.boolean(query, _spell)
        if search.languages:
            terms += f" AND ({' OR '.join(f'{one.name}[la]' for one in search.languages)})"
        params: dict[str, str | int] = {
            "term": terms,
            "datetype": "edat",
            "mindate": f"{search.start(_OVERLAP_DAYS):%Y/%m/%d}",
            "maxdate": f"{search.end:%Y/%m/%d}",
            "retmax": _PAGE_SIZE,
        }
        start, total = 0, 1
        while start < total:
            found = await self._call(fetcher, "esearch", params | {"retstart": start})
            ids = [element.text or "" for element in found.iterfind("IdList/Id")]
            start, total = start + len(ids), int(found.findtext("Count", ""))
            if not ids and start < total:
                raise replies.malformed("a page is empty")
            yield await self.records(fetcher, ids) if ids else []

    async def records(self, fetcher: Fetcher, ids: list[str]) -> list[Candidate]:
        found = await self._call(fetcher, "efetch", {"id": ",".join(ids), "retmode": "xml"})
        return replies.present(map(_candidate, found))

    async def _call(self, fetcher: Fetcher, name: str, params: dict[str, str | int]) -> Element:
        sender = {"tool": "nightsift"} | ({"email": self.email} if self.email else {})
        asked = {"db": "pubmed", **params, **sender}
        reply = await fetcher.api(f"{self.url}/{name}.fcgi", asked, self.delay)
        replies.require_results(reply)
        root = "eSearchResult" if name == "esearch" else "PubmedArticleSet"
        found = replies.as_xml(reply.body, root)
        if problem := found.findtext("ERROR"):
            raise replies.malformed(problem)
        return found


def _spell(term: Term) -> str:
    words = term.words.replace("[", " ").replace("]", " ")
    phrase = syntax.quoted(words).strip('"') + ("*" if term.prefix else "")
    return f'"{phrase}"[{_FIELDS[term.field]}]'


def _candidate(record: Element) -> Candidate | None:
    """An article or a book. Only paths near the top are safe: its references have ids too."""
    pmid = identifiers.pmid(record.findtext("*/PMID"))
    added = record.find("*/History/PubMedPubDate[@PubStatus='entrez']")
    authors = record.iterfind(".//AuthorList/Author")
    return replies.candidate(
        pmid and identifiers.address(pmid),
        _text(record.find(".//ArticleTitle")) or _text(record.find(".//BookTitle")),
        "\n".join(map(_text, record.iterfind(".//Abstract/AbstractText"))),
        added is not None and "-".join(added.findtext(n, "") for n in ("Year", "Month", "Day")),
        complete=True,
        authors=[
            " ".join(author.findtext(n, "") for n in ("ForeName", "LastName", "CollectiveName"))
            for author in authors
        ],
        identifiers=[
            pmid,
            identifiers.doi(record.findtext("*/ArticleIdList/ArticleId[@IdType='doi']")),
        ],
    )


def _text(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())
