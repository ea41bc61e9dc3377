"""The names that a paper keeps wherever it is found, each in one spelling.

They are written `doi:10.1000/abc`, `arxiv:2701.00001` and `pmid:123`.
"""

import re
from urllib.parse import quote, unquote, urlsplit

_DOI = re.compile(r"(?:doi:\s*|(?:https?://)?(?:dx\.|www\.)?doi\.org/)?(10\.\d{4,9}/\S{1,300})")
_ARXIV = re.compile(
    r"(?:arxiv:\s*|10\.48550/arxiv\.|(?:https?://)?(?:\w+\.)?arxiv\.org/(?:abs|pdf|html)/)?"
    r"(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(?:v\d+)?(?:\.pdf)?/?"
)
_PMID = re.compile(
    r"(?:pmid:\s*|(?:https?://)?(?:www\.)?(?:pubmed\.ncbi\.nlm\.nih\.gov"
    r"|ncbi\.nlm\.nih\.gov/pubmed|europepmc\.org/(?:article|abstract)/med)/)?([1-9]\d{0,8})/?"
)
_DOI_IN_PATH = re.compile(
    r"/(10\.\d{4,9}/.+?)(?:(?<=\d)v\d+)?(?:[./](?:abstract|full|html|meta|e?pdf))*/?$"
)
_HOMES = {
    "doi": "https://doi.org/{}",
    "arxiv": "https://arxiv.org/abs/{}",
    "pmid": "https://pubmed.ncbi.nlm.nih.gov/{}/",
}


def doi(value: object) -> str | None:
    """From a DOI or its address. The DOI of an arXiv paper gives its arXiv id."""
    found = _DOI.fullmatch(unquote(_typed(value)))
    return (arxiv(found[1]) or f"doi:{found[1]}") if found and found[1].isprintable() else None


def arxiv(value: object) -> str | None:
    """From an arXiv id or address, of any version."""
    found = _ARXIV.fullmatch(_typed(value))
    return f"arxiv:{found[1]}" if found else None


def pmid(value: object) -> str | None:
    found = _PMID.fullmatch(_typed(value))
    return f"pmid:{found[1]}" if found else None


def address(identifier: str) -> str:
    """Where its registry shows the paper."""
    scheme, _, name = identifier.partition(":")
    return _HOMES[scheme].format(quote(name, safe="/():;"))


def at_registry(url: str) -> str | None:
    """The paper at an address of doi.org, arXiv or PubMed, where no one else can put a page."""
    page = url.partition("?")[0]
    return doi(page) or arxiv(page) or pmid(page)


def in_path(url: str) -> str | None:
    """The DOI that an address spells out, as publishers' do. Any site could do the same."""
    found = _DOI_IN_PATH.search(unquote(urlsplit(url).path))
    return doi(found[1]) if found else None


def _typed(value: object) -> str:
    return str(value).strip().lower() if isinstance(value, str | int) else ""
