"""BibTeX."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator

from crawler import text
from crawler.inputs import cells, latex
from crawler.outputs.hit import Hit

# Addresses are verbatim, so what would end the field or start a command is percent-encoded.
_VERBATIM = str.maketrans({"{": "%7B", "}": "%7D", "\\": "%5C"})
_SPLITS_A_NAME = re.compile(r"\band\b|,.*,", re.IGNORECASE)


def write_bibtex(name: str, hits: Iterable[Hit]) -> Iterator[str]:
    keys: Counter[str] = Counter()
    for hit in hits:
        document, key = hit.document, _key(hit)
        keys[key] += 1
        fields = {
            # The inner braces keep its capitals.
            "title": document.title and f"{{{_escaped(document.title)}}}",
            "author": " and ".join(map(_author, document.authors)),
            "year": hit.year,
            "date": document.published,
            "doi": hit.identifier("doi").translate(_VERBATIM),
            "pmid": hit.identifier("pmid"),
            "eprint": hit.identifier("arxiv"),
            "eprinttype": hit.identifier("arxiv") and "arxiv",
            "url": document.url and document.url.translate(_VERBATIM),
            "abstract": _escaped(hit.abstract()),
            "keywords": _escaped(", ".join(hit.subtopics)),
            "subtopics": _escaped(cells.joined(hit.subtopics)),
        }
        kind = "article" if hit.identifier("doi") or hit.identifier("pmid") else "misc"
        number = f"-{keys[key]}" if keys[key] > 1 else ""
        lines = (f"  {field} = {{{value}}},\n" for field, value in fields.items() if value)
        yield f"@{kind}{{{key}{number},\n{''.join(lines)}}}\n\n"


def _key(hit: Hit) -> str:
    """The first author's family name, or else the title's first word, and the year."""
    authors, title = hit.document.authors, hit.document.title
    word = authors[0].partition(",")[0].rpartition(" ")[2] if authors else title.partition(" ")[0]
    letters = re.sub("[^a-z]", "", unicodedata.normalize("NFKD", word).lower())
    return f"{letters[:30] or 'hit'}{hit.year or ''}"


def _author(name: str) -> str:
    return f"{{{_escaped(name)}}}" if _SPLITS_A_NAME.search(name) else _escaped(name)


def _escaped(words: str) -> str:
    return latex.from_text(text.line(words))
