"""What a user says a topic is, checked before anything is stored."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from classifier.texts import Feature, Method, Strictness
from crawler import query, text, urls
from crawler.errors import QueryError
from crawler.languages import LANGUAGES, find_language
from nightsift.errors import UsageError
from nightsift.rules import Rule
from nightsift.sources import Group, why_missing
from storage.tables import Topic

_LISTED = re.compile(r'(?:["“„«][^"”“»]*["”“»]|\([^()]*\)|[^,;，；、])+')
_SYNTAX = re.compile(r'["“”„«»():]|(^| )(-\S|(AND|OR|NOT|\|) )')
MAX_NAME_CHARS = 100
MAX_QUERIES = 50
MAX_FEEDS = 1000
MAX_RULES = 1000


@dataclass(frozen=True)
class Definition:
    name: str
    queries: list[str]
    sources: list[str]
    feeds: list[str]
    schedule: str
    strictness: Strictness = Strictness.BALANCED
    rules: Mapping[str, Sequence[str]] = field(default_factory=dict)
    languages: Sequence[str] = ()
    watch_all: bool = False
    method: Method = Method.AUTO
    features: Sequence[Feature] = ()


def checked(given: Definition, available: Collection[str]) -> Definition:
    """The definition in its stored spelling. The schedule is checked where it is first used."""
    name = text.line(given.name)
    if not 0 < len(name) <= MAX_NAME_CHARS:
        raise UsageError(f"A topic's name must have 1 to {MAX_NAME_CHARS} characters.")
    if not given.queries and (given.sources or not given.feeds):
        raise UsageError(
            "A topic needs a query (--query), examples with words to make one from, or only feeds."
        )
    if len(given.queries) > MAX_QUERIES or len(given.feeds) > MAX_FEEDS:
        raise UsageError(f"A topic takes {MAX_QUERIES} queries and {MAX_FEEDS} feeds; split it.")
    rules = {str(rule): _rules(rule, given.rules.get(rule, ())) for rule in Rule}
    if sum(map(len, rules.values())) > MAX_RULES:
        raise UsageError(f"A topic takes {MAX_RULES} rules; join some with OR.")
    return Definition(
        name=name,
        queries=_distinct(map(_query, given.queries)),
        sources=_distinct(_source(name, available) for name in _split(given.sources)),
        feeds=_distinct(map(_feed, given.feeds)),
        schedule=text.line(given.schedule),
        strictness=given.strictness,
        rules=rules,
        watch_all=given.watch_all,
        method=given.method,
        features=sorted(set(given.features)),
        languages=_distinct(map(_language, _split(given.languages))),
    )


def definition_of(topic: Topic) -> Definition:
    return Definition(
        name=topic.name,
        queries=topic.queries,
        sources=topic.sources,
        feeds=topic.feeds,
        schedule=topic.schedule,
        strictness=Strictness(topic.strictness),
        rules=topic.rules,
        languages=topic.languages,
        watch_all=topic.watch_all,
        method=Method(topic.method),
        features=list(map(Feature, topic.features)),
    )


def with_feeds(definition: Definition, feeds: Sequence[str]) -> Definition:
    """A topic that searched by default goes on searching."""
    sources = definition.sources or ([] if definition.feeds else list(map(str, Group)))
    return replace(definition, sources=sources, feeds=[*definition.feeds, *feeds])


def parsed(typed: str) -> query.Query:
    try:
        return query.parse(typed)
    except QueryError as error:
        raise UsageError(str(error)) from error


def _query(typed: str) -> str:
    parsed(typed)
    return text.line(typed)


def _rules(rule: Rule, typed: Sequence[str]) -> list[str]:
    """Commas set off several rules. Plain words mean the phrase, as in `press release`."""
    items = [text.line(item) for listed in typed for item in _LISTED.findall(listed)]
    if rule is Rule.BLOCK:
        return _distinct(_site(name) for item in items for name in item.split())
    quoted = (f'"{item}"' if " " in item and not _SYNTAX.search(item) else item for item in items)
    return _distinct(map(_query, filter(None, quoted)))


def _site(typed: str) -> str:
    with suppress(QueryError):
        if isinstance(site := query.parse(f"site:{typed}"), query.Site):
            return site.domain
    raise UsageError(f"A block takes a site's name alone, as in example.org; {typed!r} is none.")


def _source(typed: str, available: Collection[str]) -> str:
    name = re.sub(r"[\s_-]", "", typed.lower())
    if name not in [*available, *Group]:
        raise UsageError(f"Source {typed!r}: {why_missing(name, available)}.")
    return name


def _language(typed: str) -> str:
    language = find_language(typed)
    if language is None:
        raise UsageError(f"The language {typed!r} is unknown; choose from {', '.join(LANGUAGES)}.")
    return language.code


def _split(typed: Iterable[str]) -> list[str]:
    return [part.strip() for listed in typed for part in listed.split(",") if part.strip()]


def _feed(typed: str) -> str:
    url = urls.absolute(typed)
    if url is None:
        raise UsageError(f"The feed {typed!r} is no web address; start it with https://.")
    return url


def _distinct(items: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(items))
