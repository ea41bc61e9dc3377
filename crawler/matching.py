"""A query applied here, to text that no search engine has matched."""

import Stemmer

from crawler import text, urls
from crawler.query import AllOf, AnyOf, Query, Site, Term


def matches(query: Query, content: str, url: str | None) -> bool:
    """Whether the content fits the query, ignoring case and English inflections."""
    stemmer = Stemmer.Stemmer("english")
    words = text.words(content)
    as_written, as_stems = _spaced(words), _spaced(stemmer.stemWords(words))
    site = f".{urls.site(url)}" if url else ""

    def fits(part: Query) -> bool:
        match part:
            case Term(prefix=True):
                return _spaced(text.words(part.words)).rstrip() in as_written
            case Term():
                return _spaced(stemmer.stemWords(text.words(part.words))) in as_stems
            case Site(domain):
                return site.endswith(f".{domain}")
            case AnyOf(options):
                return any(map(fits, options))
            case AllOf(required, excluded):
                return all(map(fits, required)) and not any(map(fits, excluded))

    return fits(query)


def _spaced(words: list[str]) -> str:
    return f" {' '.join(words)} "
