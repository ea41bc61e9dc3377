"""A query applied here, to text that no search engine has matched."""

import re
from dataclasses import dataclass
from functools import cached_property

import Stemmer

from crawler import text, urls
from crawler.query import AllOf, AnyOf, Query, Site, Term, leaves

_CYRILLIC = re.compile("[а-я]")


@dataclass
class Content:
    """A text and its address, prepared at most once for any number of queries."""

    text: str
    url: str | None
    language: str | None = None

    def fits(self, query: Query) -> bool:
        """Case doesn't count, nor inflections: English, Russian, and those of its language."""
        match query:
            case Term(words, prefix=True):
                return _spaced(text.words(words)).rstrip() in self._as_written
            case Term(words):
                wanted = text.words(words)
                return any(
                    _spaced(stemmer.stemWords(wanted)) in stems for stemmer, stems in self._stemmed
                )
            case Site(domain):
                return self.url is not None and f".{urls.site(self.url)}".endswith(f".{domain}")
            case AnyOf(options):
                return any(map(self.fits, options))
            case AllOf(required, excluded):
                return all(map(self.fits, required)) and not any(map(self.fits, excluded))

    def allows(self, query: Query) -> bool:
        """Whether it keeps to the query's sites and exclusions, taking its words on trust."""
        match query:
            case Term():
                return True
            case Site():
                return self.fits(query)
            case AnyOf(options):
                return any(map(self.allows, options))
            case AllOf(required, excluded):
                # Where in a record a word stands, only its source can tell.
                plain = [part for part in excluded if not _has_fields(part)]
                return all(map(self.allows, required)) and not any(map(self.fits, plain))

    @cached_property
    def _words(self) -> list[str]:
        return text.words(self.text)

    @cached_property
    def _as_written(self) -> str:
        return _spaced(self._words)

    @cached_property
    def _stemmed(self) -> list[tuple[Stemmer.Stemmer, str]]:
        languages = ["en", "ru" if _CYRILLIC.search(self.text) else None, self.language]
        stemmers = filter(None, map(_stemmer, filter(None, dict.fromkeys(languages))))
        return [(stemmer, _spaced(stemmer.stemWords(self._words))) for stemmer in stemmers]


def _stemmer(language: str) -> Stemmer.Stemmer | None:
    try:
        return Stemmer.Stemmer(language)
    except KeyError:
        return None


def _has_fields(query: Query) -> bool:
    return any(isinstance(leaf, Term) and leaf.field for leaf in leaves(query, excluded=True))


def _spaced(words: list[str]) -> str:
    return f" {' '.join(words)} "
