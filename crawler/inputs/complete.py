"""Gets the text of a record that came without it."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import replace
from functools import partial

from crawler import identifiers, urls
from crawler.documents import Candidate, Document
from crawler.errors import CrawlError, ReadError
from crawler.fetch.fetcher import Fetcher
from crawler.read.language import with_language
from crawler.read.page import fetch_page
from crawler.sources.arxiv import Arxiv
from crawler.sources.crossref import Crossref
from crawler.sources.europe_pmc import EuropePmc
from crawler.sources.openalex import OpenAlex
from crawler.sources.pubmed import Pubmed

_LookUp = Callable[[Fetcher, str], Awaitable[list[Candidate]]]
# In the order of asking: those that nearly always have the abstract come first.
_REGISTRIES: tuple[tuple[str, str, _LookUp], ...] = (
    ("arxiv", "arXiv", Arxiv().look_up),
    ("pmid", "PubMed", lambda fetcher, number: Pubmed().records(fetcher, [number])),
    ("doi", "OpenAlex", OpenAlex().look_up),
    ("doi", "Crossref", Crossref().look_up),
    ("doi", "Europe PMC", EuropePmc().look_up),
)


async def complete(document: Document, fetcher: Fetcher) -> Document:
    """The document with the text that its identifiers, or else its link, lead to.

    What it had stays. If it had no title, finding one is success enough.
    """
    # Pocket gives a page's address where it knows no title.
    if document.title == document.url:
        document = replace(document, title="")
    filled, problems = document, []
    for name, ask in _ways(document, fetcher):
        try:
            filled = _filled(filled, await ask())
        except CrawlError as error:
            problems.append(f"{name}: {error}")
            continue
        if filled.text:
            return with_language(filled)
        problems.append(f"{name}: it has no text")
    if filled.title != document.title:
        return with_language(filled)
    raise ReadError("; ".join(problems) or "it has no link, DOI, arXiv id or PMID")


def _ways(
    document: Document, fetcher: Fetcher
) -> Iterator[tuple[str, Callable[[], Awaitable[Document]]]]:
    for scheme, name, look_up in _REGISTRIES:
        for identifier in document.identifiers:
            if identifier.startswith(f"{scheme}:"):
                yield name, partial(_registered, look_up, fetcher, identifier)
    if url := document.url or next(map(identifiers.address, document.identifiers), None):
        yield urls.site(url), partial(_linked, fetcher, url)


async def _registered(look_up: _LookUp, fetcher: Fetcher, identifier: str) -> Document:
    for found in await look_up(fetcher, identifier.partition(":")[2]):
        if identifier in found.identifiers:
            about = Document(found.title, found.snippet, found.url, found.published)
            return replace(about, authors=found.authors, identifiers=found.identifiers)
    raise ReadError("it is not listed")


async def _linked(fetcher: Fetcher, url: str) -> Document:
    page = await fetch_page(fetcher, url)
    if page.wall:
        raise ReadError("a challenge, consent, paywall or error page stands in for it")
    return page


def _filled(document: Document, found: Document) -> Document:
    had = {name: value for name, value in vars(document).items() if value}
    names = tuple(dict.fromkeys(document.identifiers + found.identifiers))
    return replace(replace(found, **had), identifiers=names)
