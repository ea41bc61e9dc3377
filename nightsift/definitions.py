"""What a user says a topic is, checked before anything is stored."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from crawler import query, text, urls
from crawler.errors import QueryError
from nightsift.errors import UsageError
from nightsift.sources import why_missing

MAX_NAME_CHARS = 100
MAX_QUERIES = 50
MAX_FEEDS = 1000


@dataclass(frozen=True)
class Definition:
    name: str
    queries: list[str]
    sources: list[str]
    feeds: list[str]
    schedule: str


def checked(given: Definition, available: Collection[str]) -> Definition:
    """The definition in its stored spelling. The schedule is checked where it is first used."""
    name = text.line(given.name)
    if not 0 < len(name) <= MAX_NAME_CHARS:
        raise UsageError(f"A topic's name must have 1 to {MAX_NAME_CHARS} characters.")
    if not given.queries and (given.sources or not given.feeds):
        raise UsageError("A topic needs a query, unless it only follows feeds; add --query WORDS.")
    if len(given.queries) > MAX_QUERIES or len(given.feeds) > MAX_FEEDS:
        raise UsageError(f"A topic takes {MAX_QUERIES} queries and {MAX_FEEDS} feeds; split it.")
    names = (part for names in given.sources for part in names.split(","))
    return Definition(
        name=name,
        queries=_distinct(map(_query, given.queries)),
        sources=_distinct(_source(name, available) for name in names),
        feeds=_distinct(map(_feed, given.feeds)),
        schedule=text.line(given.schedule),
    )


def parsed(typed: str) -> query.Query:
    try:
        return query.parse(typed)
    except QueryError as error:
        raise UsageError(str(error)) from error


def _query(typed: str) -> str:
    parsed(typed)
    return text.line(typed)


def _source(typed: str, available: Collection[str]) -> str:
    name = typed.strip().lower()
    if name not in available:
        raise UsageError(f"Source {name!r}: {why_missing(name)}.")
    return name


def _feed(typed: str) -> str:
    url = urls.absolute(typed)
    if url is None:
        raise UsageError(f"The feed {typed!r} is no web address; start it with https://.")
    return url


def _distinct(items: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(items))
