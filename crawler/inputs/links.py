"""Addresses and identifiers as people type them, and plain lists of them."""

import re
from collections.abc import Iterator

from crawler import identifiers, text, urls
from crawler.documents import Document
from crawler.inputs.records import Record, Skipped

# A shorter number is more likely a year or a count, unless it is written `PMID:123`.
_NO_PMID = re.compile(r"\d{1,4}/?")
_ADDRESS = re.compile(r"""(?:https?://|(?<![\w.@/])www\.)(?:[^\s<>",;]|[,;](?!https?:))+""", re.I)
_NO_SCHEME = re.compile(r"(?:[\w-]+\.)+[a-z]{2,}/\S*")
_MARKDOWN = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])*+)\]\(<?(http[^\s>]+)>?\)")
_BULLET = re.compile(r"^(?:[-*+•]|\d{1,6}[.)])\s+")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//)(?:\s.*)?$|^#.*")
_AROUND = " \t\"'<>,;|:-–—"
_MAX_LINE_CHARS = 300


def identifier(typed: str) -> str | None:
    """The paper that a DOI, an arXiv id, a PMID or a registry's address names."""
    return None if _NO_PMID.fullmatch(typed.strip()) else identifiers.at_registry(typed)


def address_in(value: str) -> str | None:
    """The first web address in a field, which may hold more."""
    found = _ADDRESS.search(value) or _NO_SCHEME.fullmatch(value)
    if found is None:
        return None
    spelled = found[0].rstrip(";,") if found.end() < len(value) else found[0]
    url = urls.absolute(spelled if spelled.lower().startswith("http") else f"https://{spelled}")
    return url and urls.clean(url)


def linked(typed: str, title: str = "") -> Document | None:
    """A document that is no more than an address or an identifier."""
    name = identifier(typed)
    url = address_in(typed) or (name and identifiers.address(name))
    if not url:
        return None
    name = name or identifiers.at_registry(url)
    return Document(text.title(title), "", url, identifiers=(name,) if name else ())


def is_link_list(start: str) -> bool:
    """Whether its lines are mostly links, and none is prose."""
    lines = [line for _, line in _lines(start)][:200]
    if any(len(_ADDRESS.sub("", line)) > _MAX_LINE_CHARS for line in lines):
        return False
    found = [links for line in lines if (links := _links(line))]
    bare = not any(links[0].title for links in found)
    return bool(found) and 2 * len(found) + bare > len(lines)


def read_link_list(content: str, origin: str) -> Iterator[Record | Skipped]:
    begun = False
    for number, line in _lines(content):
        place = f"{origin}, line {number}"
        documents = _links(line)
        for document in documents:
            yield Record(document, origin, place, place=place, decided=False)
        is_heading = not begun and not re.search(r"\w[./]\w|://", line)
        begun = begun or bool(documents)
        if not documents and not is_heading:
            yield Skipped(place, "it is no web address, DOI, arXiv id or PMID")


def _lines(content: str) -> Iterator[tuple[int, str]]:
    """Without bullets, comments and lines such as "To read:"."""
    for number, line in enumerate(content.split("\n"), 1):
        bare = _BULLET.sub("", _COMMENT.sub("", text.line(line)))
        if bare.strip(_AROUND + "=") and not bare.endswith(":"):
            yield number, bare.strip(_AROUND)


def _links(line: str) -> list[Document]:
    """A link may have its title before or after it. One within a sentence is not listed."""
    if marked := _MARKDOWN.match(line):
        found = [linked(marked[2], marked[1])]
    elif addresses := _ADDRESS.findall(line):
        before, *_, after = (part.strip(_AROUND) for part in _ADDRESS.split(line))
        title = before or after if len(addresses) == 1 else ""
        found = [] if before and after else [linked(one, title) for one in addresses]
    else:
        found = [linked(part) for part in re.split(r"[,;] ", line)]
    return list(filter(None, found)) if all(found) else []
