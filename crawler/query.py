"""The query language, parsed once into a tree that each source renders its own way.

AND binds tightest, then OR, then a plain space. So `solar OR wind storage` means what it does
in a web search, and `a AND b OR c` what it does in a library database.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from crawler import text, urls
from crawler.errors import QueryError

MAX_QUERY_CHARS = 2000
MAX_NESTING = 20

_QUOTES = str.maketrans(dict.fromkeys("“”„«»", '"'))
_RESPELLINGS = (
    (re.compile(r" \|\|? "), " OR "),
    (re.compile(r" && "), " AND "),
    # Word processors turn a minus into a dash, and quotes into curls.
    (re.compile(r"(?<![^\s(])[–—−](?=\S)"), "-"),
    (re.compile(r"(?<![^\s(-])[‘']([^‘’'\"]+)[’'](?![^\s)])"), r'"\1"'),
    (re.compile(r"(?i)\bsite: (?=\S+\.\w)"), "site:"),
)
_TOKEN = re.compile(
    r'[()]|-(?=[^\s)-])|(?:(?P<field>(?i:site|ti|abs|au|cat)):)?(?:"(?P<phrase>[^"]*)"'
    r'|(?P<word>[^\s()"]+))|"'
)


@dataclass(frozen=True)
class Term:
    """A word or a phrase."""

    words: str
    prefix: bool = False
    field: str = ""
    """One of arXiv's fields. Other sources search for the words anywhere."""


@dataclass(frozen=True)
class Site:
    domain: str


@dataclass(frozen=True)
class AnyOf:
    options: tuple[Query, ...]


@dataclass(frozen=True)
class AllOf:
    required: tuple[Query, ...]
    excluded: tuple[Query, ...] = ()


Query = Term | Site | AnyOf | AllOf


def parse(query: str) -> Query:
    if len(query) > MAX_QUERY_CHARS:
        raise QueryError(f"The query is over {MAX_QUERY_CHARS} characters; split it into several.")
    typed = text.line(query).translate(_QUOTES)
    for spelling, meant in _RESPELLINGS:
        typed = spelling.sub(meant, typed)
    return _Parser(typed).parse()


def leaves(query: Query, *, excluded: bool = False) -> Iterator[Term | Site]:
    """The terms and sites that a query asks for, and with `excluded` those it rules out too."""
    match query:
        case AnyOf(parts):
            pass
        case AllOf():
            parts = query.required + (query.excluded if excluded else ())
        case _:
            yield query
            return
    for part in parts:
        yield from leaves(part, excluded=excluded)


class _Parser:
    def __init__(self, query: str) -> None:
        self._query = query
        # Punctuation that stands alone, as in `oil & gas`, means nothing.
        self._tokens = [
            token for token in _TOKEN.finditer(query) if not token["word"] or text.words(token[0])
        ]
        self._at = 0
        self._depth = 0

    def parse(self) -> Query:
        if not self._tokens:
            raise QueryError("The query is empty; give a few words to search for.")
        query = self._sequence()
        if self._peek():
            raise self._error("this parenthesis closes nothing; remove it")
        return query

    def _sequence(self) -> Query:
        parts = [self._alternatives()]
        while self._peek() not in ("", ")"):
            parts.append(self._alternatives())
        return self._searchable(_joined(parts))

    def _alternatives(self) -> AllOf:
        options = [self._conjunction()]
        while self._take("OR"):
            options.append(self._conjunction())
        if len(options) == 1:
            return options[0]
        return AllOf((AnyOf(tuple(map(self._searchable, options))),))

    def _conjunction(self) -> AllOf:
        parts = [self._signed()]
        while self._take("AND"):
            parts.append(self._signed())
        return _joined(parts)

    def _signed(self) -> AllOf:
        if self._take("NOT") or self._take("-"):
            return AllOf((), (self._atom(),))
        return AllOf((self._atom(),))

    def _atom(self) -> Query:
        if self._take("("):
            return self._group()
        if self._peek() == '"':
            raise self._error("this quotation mark is never closed; add the other one")
        if self._peek() in ("", ")", "-", "AND", "OR", "NOT"):
            raise self._error("a word is missing here; add one or remove the operator")
        token = self._tokens[self._at]
        field, words = (token["field"] or "").lower(), (token["phrase"] or token["word"] or "")
        if not text.words(words):
            raise self._error("there is no letter or digit to search for here; remove it")
        leaf = self._site(words) if field == "site" else _term(words, field)
        self._at += 1
        return leaf

    def _group(self) -> Query:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise self._error(f"parentheses nest over {MAX_NESTING} deep; remove some")
        query = self._sequence()
        if not self._take(")"):
            raise self._error("a parenthesis is still open; close it")
        self._depth -= 1
        return query

    def _site(self, domain: str) -> Site:
        address = urls.absolute(domain if "://" in domain else f"http://{domain.lstrip('*.')}")
        if address is None or not urls.is_front_page(address):
            raise self._error("site: takes a site's name alone, as in site:example.org")
        return Site(urls.site(address))

    def _searchable(self, parts: AllOf) -> Query:
        if not parts.required:
            raise self._error("what comes before only excludes; add a word to search for")
        return parts.required[0] if len(parts.required) == 1 and not parts.excluded else parts

    def _peek(self) -> str:
        return self._tokens[self._at][0] if self._at < len(self._tokens) else ""

    def _take(self, token: str) -> bool:
        found = self._peek() == token
        self._at += found
        return found

    def _error(self, problem: str) -> QueryError:
        place = f"character {self._tokens[self._at].start() + 1}" if self._peek() else "its end"
        return QueryError(f"The query `{self._query}` breaks at {place}: {problem}.")


def _term(words: str, field: str) -> Term:
    return Term(words.strip(" *,;").lstrip("+"), prefix=words.endswith("*"), field=field)


def _joined(parts: list[AllOf]) -> AllOf:
    return AllOf(
        tuple(query for part in parts for query in part.required),
        tuple(query for part in parts for query in part.excluded),
    )
