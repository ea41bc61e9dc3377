"""A query applied here, to text that no search engine has matched."""

from dataclasses import dataclass
from functools import cached_property

import Stemmer

from crawler import text, urls
from crawler.query import AllOf, AnyOf, Query, Site, Term


@dataclass
class Content:
    """A text and its address, prepared at most once for any number of queries."""

    text: str
    url: str | None

    def fits(self, query: Query) -> bool:
        """Case, and English and Russian inflections, don't count."""
        match query:
            case Term(words, prefix=True):
                return _spaced(text.words(words)).rstrip() in self._as_written
            case Term(words):
                return _as_stems(words) in self._stemmed
            case Site(domain):
                return self.url is not None and f".{urls.site(self.url)}".endswith(f".{domain}")
            case AnyOf(options):
                return any(map(self.fits, options))
            case AllOf(required, excluded):
                return all(map(self.fits, required)) and not any(map(self.fits, excluded))

    @cached_property
    def _as_written(self) -> str:
        return _spaced(text.words(self.text))

    @cached_property
    def _stemmed(self) -> str:
        return _as_stems(self.text)


def _as_stems(words: str) -> str:
    # Neither stemmer touches the other's alphabet.
    stems = Stemmer.Stemmer("english").stemWords(text.words(words))
    return _spaced(stems if words.isascii() else Stemmer.Stemmer("russian").stemWords(stems))


def _spaced(words: list[str]) -> str:
    return f" {' '.join(words)} "
