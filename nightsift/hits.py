"""A topic's collection, as users see it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from sqlalchemy.orm import Session

from crawler import text, urls
from nightsift.subtopics import is_under, subtopic_path
from storage import candidates, collection, verdicts
from storage.collection import Selection
from storage.database import chunks
from storage.tables import Verdict

_SEARCHED = re.compile(r'["“„«]([^"“”»]*)["“”»]|(\S+)')
# All but ASCII's punctuation: the index splits the rest as it split the documents.
_WORD = re.compile(r"[^\x00-/:-@\[-`{-\x7f]+")


@dataclass(frozen=True)
class Hit:
    """A verdict with its document. Rejects are shown the same way."""

    id: int
    url: str
    title: str
    site: str
    published: date | None
    score: float
    relevant: bool
    subtopics: list[str]
    subtopic_scores: dict[str, float]
    reasons: list[str]
    also_at: list[str]
    unread: str | None


@dataclass(frozen=True)
class Filters:
    rejected: bool = False
    best_first: bool = True
    subtopic: str | None = None
    """With those under it. The empty path stands for the hits that have none."""
    search: str = ""
    """Words and "phrases", all of which a document must have."""
    site: str = ""
    since: date | None = None
    until: date | None = None
    unread_by: int | None = None
    starred_by: int | None = None


def list_hits(
    session: Session, topic_id: int, filters: Filters | None = None, limit: int | None = None
) -> list[Hit]:
    ids = select(session, topic_id, filters or Filters(), 0, limit)
    return [
        hit for chunk in chunks(ids) for hit in as_hits(session, verdicts.in_order(session, chunk))
    ]


def select(
    session: Session,
    topic_id: int,
    filters: Filters,
    offset: int,
    limit: int | None,
    tree: Sequence[tuple[list[str], int]] | None = None,
) -> Sequence[int]:
    """The ids of the verdicts that pass the filters. Give the topic's `tree` if it is at hand."""
    phrases = [_WORD.findall(text.segmented(one) or one) for one in search_words(filters.search)]
    if filters.search.strip() and not phrases:
        return []
    lists = None
    if filters.subtopic is not None:
        branch = subtopic_path(filters.subtopic)
        lists = [
            paths
            for paths, _ in tree or collection.tree(session, topic_id)
            if (any(is_under(path, branch) for path in paths) if branch else not paths)
        ]
    wanted = Selection(
        relevant=not filters.rejected,
        best_first=filters.best_first,
        subtopics=lists,
        phrases=phrases,
        site=_site(filters.site),
        since=filters.since,
        until=filters.until,
        unread_by=filters.unread_by,
        starred_by=filters.starred_by,
    )
    return collection.select_ids(session, topic_id, wanted, offset, limit)


def search_words(typed: str) -> list[str]:
    found = [phrase or word for phrase, word in _SEARCHED.findall(text.title(typed))]
    return [one for one in found if _WORD.search(one)]


def as_hits(session: Session, found: Sequence[Verdict]) -> list[Hit]:
    addresses = candidates.addresses(session, [verdict.id for verdict in found])
    return [_hit(verdict, addresses[verdict.id]) for verdict in found]


def _hit(verdict: Verdict, addresses: list[str]) -> Hit:
    document = verdict.document
    url = document.url or addresses[0]
    others = [other for other in addresses if other != url and urls.key(other) != urls.key(url)]
    return Hit(
        id=verdict.id,
        url=url,
        title=document.title or url,
        site=urls.site(url),
        published=verdict.published,
        score=round(verdict.score, 6),
        relevant=verdict.relevant,
        subtopics=verdict.subtopics,
        subtopic_scores=verdict.subtopic_scores,
        reasons=verdict.reasons,
        also_at=list(dict.fromkeys(others)),
        unread=document.unread,
    )


def _site(typed: str) -> str:
    name = text.title(typed)
    address = urls.as_typed(name)
    return urls.site(address) if address else name
