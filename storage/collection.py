"""Queries that filter, search and count a topic's hits and rejects."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time

from sqlalchemy import ColumnElement, column, exists, func, literal_column, select, table
from sqlalchemy.orm import Session

from storage.tables import Document, Reading, Run, Verdict


@dataclass(frozen=True)
class Selection:
    relevant: bool = True
    best_first: bool = True
    """Otherwise the latest run first."""
    subtopics: Sequence[list[str]] | None = None
    """The lists of subtopics, as `tree` gives them, of which a verdict must have one."""
    phrases: Sequence[Sequence[str]] = ()
    """Each is words of letters and digits, which the document must have in this order."""
    site: str | None = None
    since: date | None = None
    until: date | None = None
    unread_by: int | None = None
    starred_by: int | None = None


def select_ids(
    session: Session, topic_id: int, wanted: Selection, offset: int = 0, limit: int | None = None
) -> Sequence[int]:
    query = select(Verdict.id).where(*_judged(topic_id, wanted.relevant))
    if wanted.subtopics is not None:
        query = query.where(Verdict.subtopics.in_(wanted.subtopics))
    if wanted.phrases:
        query = query.where(_has_phrases(session, wanted.phrases))
    if wanted.site:
        query = query.where(
            Verdict.document_id.in_(select(Document.id).filter_by(site=wanted.site))
        )
    if wanted.since or wanted.until:
        query = query.where(_is_dated(topic_id, wanted.since or date.min, wanted.until or date.max))
    if wanted.unread_by:
        read = (Reading.user_id == wanted.unread_by) & Reading.read
        query = query.where(~exists().where(Reading.verdict_id == Verdict.id, read))
    if wanted.starred_by:
        starred = select(Reading.verdict_id).filter_by(user_id=wanted.starred_by, starred=True)
        query = query.where(Verdict.id.in_(starred))
    best, newest = Verdict.score.desc(), Verdict.run_id.desc()
    query = query.order_by(best, newest) if wanted.best_first else query.order_by(newest, best)
    query = query.order_by(Verdict.id)
    return session.scalars(query.offset(offset).limit(limit)).all()


def tree(session: Session, topic_id: int) -> list[tuple[list[str], int]]:
    """Each list of subtopics that some hits have, and how many have it."""
    query = select(Verdict.subtopics, func.count()).where(*_judged(topic_id, relevant=True))
    return [(paths, count) for paths, count in session.execute(query.group_by(Verdict.subtopics))]


def _judged(topic_id: int, relevant: bool) -> list[ColumnElement[bool]]:
    # An example that the user brought has no run.
    return [Verdict.topic_id == topic_id, Verdict.relevant == relevant, Verdict.run_id + 0 > 0]


def _has_phrases(session: Session, phrases: Sequence[Sequence[str]]) -> ColumnElement[bool]:
    if session.get_bind().dialect.name == "sqlite":
        index = table("full_text", column("rowid"), column("words"))
        match = " ".join(f'"{" ".join(words)}"' for words in phrases)
        return Verdict.document_id.in_(
            select(index.c.rowid).where(index.c.words.op("MATCH")(match))
        )
    queries = (func.phraseto_tsquery(literal_column("'stems'"), " ".join(w)) for w in phrases)
    found = select(Document.id).where(*map(column("full_text").bool_op("@@"), queries))
    return Verdict.document_id.in_(found)


def _is_dated(topic_id: int, first: date, last: date) -> ColumnElement[bool]:
    """A document with no date of its own goes by the day that it was found."""
    span = (datetime.combine(first, time.min, UTC), datetime.combine(last, time.max, UTC))
    runs = select(Run.id).where(Run.topic_id == topic_id, Run.started_at.between(*span))
    undated = Verdict.published.is_(None) & (Verdict.run_id + 0).in_(runs)
    return Verdict.published.between(first, last) | undated
