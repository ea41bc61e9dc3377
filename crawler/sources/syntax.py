"""A query made fit for a source: less what the source can't express, and in its syntax."""

import re
from collections.abc import Callable
from itertools import product
from math import prod

from crawler.query import AllOf, AnyOf, Query, Site, Term, leaves

Leaf = Term | Site


def assume(
    query: Query, truth: Callable[[Leaf, bool], bool | None], wanted: bool = True
) -> Query | bool:
    """The query with those leaves settled for which `truth` has an answer.

    `truth` is told whether the leaf is wanted or, under an odd number of NOTs, unwanted. Answering
    with that drops the leaf so that the query only grows broader.
    """
    match query:
        case AnyOf():
            options = [assume(option, truth, wanted) for option in query.options]
            left = _open(options)
            return True in options or (len(left) > 0 and (AnyOf(left) if left[1:] else left[0]))
        case AllOf():
            required = [assume(part, truth, wanted) for part in query.required]
            excluded = [assume(part, truth, not wanted) for part in query.excluded]
            if False in required or True in excluded:
                return False
            left, against = _open(required), _open(excluded)
            if not left:
                # No source searches for exclusions alone.
                return wanted or not against
            return AllOf(left, against) if left[1:] or against else left[0]
        case _:
            settled = truth(query, wanted)
            return query if settled is None else settled


def within(query: Query, site: str) -> Query | None:
    """The query as it applies to a source whose every result is on one site; None if none fits."""

    def truth(leaf: Leaf, wanted: bool) -> bool | None:
        if isinstance(leaf, Site):
            return f".{site}".endswith(f".{leaf.domain}")
        return False if leaf.field == "cat" and site != "arxiv.org" else None

    return _searchable(assume(query, truth))


def relaxed(query: Query, can: Callable[[Leaf], bool]) -> Query | None:
    """The narrowest broader query of leaves that a source `can` express; None if there is none."""
    return _searchable(assume(query, lambda leaf, wanted: None if can(leaf) else wanted))


def narrowed(query: Query, can: Callable[[Leaf], bool]) -> Query | None:
    """The query less the options and exclusions that a source can't express."""
    return _searchable(assume(query, lambda leaf, _: None if can(leaf) else False))


def without_prefixes(query: Query) -> Query:
    """For a source with no wildcards. If nothing else is left, a prefix is searched as a word."""
    return relaxed(query, lambda leaf: isinstance(leaf, Site) or not leaf.prefix) or query


def for_the_web(query: Query) -> Query | None:
    """The query less arXiv's categories, which nothing on the web has."""
    return narrowed(query, lambda leaf: isinstance(leaf, Site) or leaf.field != "cat")


def needs_a_site(query: Query) -> bool:
    """Whether nothing fits the query unless it is on one of the sites that the query names."""
    return assume(query, lambda leaf, wanted: wanted and isinstance(leaf, Term)) is False


def alternatives(query: Query, limit: int) -> list[list[Leaf]]:
    """Lists of leaves to search for together, for a source with no OR. Exclusions are left out.

    Rather than multiply to over `limit` lists, the longest OR groups are left out too.
    """
    match query:
        case AnyOf(options):
            return [one for option in options for one in alternatives(option, limit)]
        case AllOf(required):
            parts = [alternatives(part, limit) for part in required]
            while len(parts) > 1 and prod(map(len, parts)) > limit:
                parts.remove(max(parts, key=len))
            return [[leaf for part in chosen for leaf in part] for chosen in product(*parts)]
        case _:
            return [[query]]


def is_spelled_out(query: Query, found: list[list[Leaf]]) -> bool:
    """Whether alternatives have kept every leaf that the query asks for."""
    return {leaf for one in found for leaf in one} == set(leaves(query))


def boolean(query: Query, spell: Callable[[Term], str], and_not: str = "NOT") -> str:
    """A query of terms in the syntax of library databases, with every operator written out."""

    def render(part: Query) -> str:
        match part:
            case AnyOf(options):
                return f"({' OR '.join(map(render, options))})"
            case AllOf(required, excluded):
                wanted = " AND ".join(map(render, required))
                return f"({f' {and_not} '.join([wanted, *map(render, excluded)])})"
            case Term():
                return spell(part)
        raise ValueError(f"{part} is no term")

    return render(query)


def web(query: Query, *, nested: bool = False) -> str:
    """A query in the syntax that web engines share."""
    match query:
        case Term(words):
            # SearXNG takes a leading !, : or < as an order, and `!!` redirects off the site.
            parts = list(filter(None, (word.lstrip("!:<?") for word in words.split())))
            return quoted(" ".join(parts), plain=r"[^\s-]\S*")
        case Site(domain):
            return f"site:{domain}"
        case AnyOf(options):
            joined = " OR ".join(web(option, nested=True) for option in options)
        case AllOf(required, excluded):
            signed = [("", part) for part in required] + [("-", part) for part in excluded]
            joined = " ".join(sign + web(part, nested=True) for sign, part in signed)
    return f"({joined})" if nested else joined


def quoted(words: str, plain: str = r"\w+") -> str:
    """A word as it is, and anything that a source could take for syntax as a phrase."""
    words = " ".join(re.sub(r"[\\*?]", " ", words).split())
    is_operator = words in ("AND", "OR", "NOT", "ANDNOT", "TO")
    return words if re.fullmatch(plain, words) and not is_operator else f'"{words}"'


def _open(parts: list[Query | bool]) -> tuple[Query, ...]:
    return tuple(part for part in parts if not isinstance(part, bool))


def _searchable(query: Query | bool) -> Query | None:
    return None if isinstance(query, bool) else query
