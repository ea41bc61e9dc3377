"""Verdicts as a digest shows them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy.orm import Session

from crawler.query import Term, leaves, parse
from nightsift.digest.passage import Piece, passage
from nightsift.hits import Hit, as_hits
from nightsift.rules import Rules
from storage import verdicts
from storage.tables import Topic

# "And 2 more" would save less room than it costs the reader, so a tenth more may be listed.
_SPARE_PART = 10
_REWRITES_SHOWN = 10


@dataclass(frozen=True)
class Entry:
    id: int
    hit: Hit
    passage: list[Piece]
    rewrites: list["Entry"] = field(default_factory=list)


def best_stories(session: Session, topic: Topic, pending: Sequence[int], size: int) -> list[Entry]:
    """The entries that there is room for, each with its rewrites under it."""
    leaders = verdicts.rewrites(session, pending)
    stories: dict[int, list[int]] = {}
    for key in pending:
        stories.setdefault(leaders[key] if leaders.get(key) in stories else key, []).append(key)
    room = len(stories) if len(stories) <= size + size // _SPARE_PART else size
    shown = []
    for ids in list(stories.values())[:room]:
        best, *others = entries(session, topic, ids[: 1 + _REWRITES_SHOWN])
        best.rewrites.extend(others)
        shown.append(best)
    return shown


def entries(
    session: Session, topic: Topic, ids: Sequence[int], sought: Sequence[str] = ()
) -> list[Entry]:
    """Each passage shows the words `sought` or, with none, why the document matched."""
    found = verdicts.in_order(session, ids)
    terms = (leaf for typed in topic.queries for leaf in leaves(parse(typed)))
    asked = [term.words for term in terms if isinstance(term, Term)]
    rules = Rules(topic.rules)
    return [
        Entry(
            verdict.id,
            replace(hit, also_at=[url for url in hit.also_at if not rules.blocks(url)]),
            passage(verdict.document.text, sought or asked + verdict.keywords),
        )
        for verdict, hit in zip(found, as_hits(session, found), strict=True)
    ]


def by_subtopic(listed: Sequence[Entry]) -> dict[str, list[Entry]]:
    """Subtopics and their entries, both best first. Those with none are last, under ''."""
    grouped = defaultdict(list)
    for entry in listed:
        grouped[next(iter(entry.hit.subtopics), "")].append(entry)
    return dict(sorted(grouped.items(), key=lambda item: not item[0]))
