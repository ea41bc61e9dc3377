"""Queries on verdicts."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, exists, func, or_, select, update
from sqlalchemy.orm import Session, contains_eager

from storage.database import chunks
from storage.tables import Delivery, Document, Example, Verdict

_BEST_FIRST = (Verdict.score.desc(), Verdict.id)
_UNRATED = ~exists().where(Example.verdict_id == Verdict.id)


def by_ids(session: Session, ids: Sequence[int], *, lock: bool = False) -> list[Verdict]:
    """With `lock`, nobody else changes them until the transaction ends."""
    query = select(Verdict).order_by(Verdict.id)
    query = query.with_for_update(of=Verdict) if lock else query
    return [row for ids in chunks(ids) for row in session.scalars(query.where(Verdict.id.in_(ids)))]


def stale_ids(session: Session, topic_id: int) -> Sequence[int]:
    query = select(Verdict.id).filter_by(topic_id=topic_id, stale=True)
    return session.scalars(query.order_by(Verdict.id)).all()


def is_example(session: Session, verdict: Verdict) -> bool:
    return session.scalar(select(Example.id).filter_by(verdict_id=verdict.id)) is not None


def background(session: Session, topic_id: int, limit: int) -> Sequence[Document]:
    """The documents that the query brought most recently and the user has not rated."""
    query = select(Document).join(Verdict).where(_found(topic_id), Verdict.matched, _UNRATED)
    return session.scalars(query.order_by(Verdict.id.desc()).limit(limit)).all()


def judged(
    session: Session, topic_id: int, *, relevant: bool, words: Sequence[str], limit: int | None
) -> Sequence[Verdict]:
    """The hits or the rejects that contain all the words, best first."""
    query = select(Verdict).join(Document).options(contains_eager(Verdict.document))
    query = query.where(_found(topic_id), Verdict.relevant == relevant)
    for word in words:
        # SQLite folds the case of ASCII letters only.
        spellings = {word, word.lower(), word.capitalize(), word.upper()}
        content = Document.title + " " + Document.text
        found = [content.icontains(spelling, autoescape=True) for spelling in sorted(spellings)]
        query = query.where(or_(*found))
    return session.scalars(query.order_by(*_BEST_FIRST).limit(limit)).all()


def count_hits(session: Session, topic_id: int) -> int:
    query = select(func.count()).where(_found(topic_id), Verdict.relevant.is_(True))
    return session.execute(query).scalar_one()


def pending_ids(session: Session, topic_id: int) -> Sequence[int]:
    """The hits that no digest has had, best first."""
    query = select(Verdict.id).filter_by(
        topic_id=topic_id, relevant=True, delivery=Delivery.PENDING
    )
    return session.scalars(query.order_by(*_BEST_FIRST)).all()


def set_delivery(session: Session, ids: Sequence[int], delivery: Delivery) -> int:
    """Move pending verdicts on. Returns how many of them still were pending."""
    query = update(Verdict).filter_by(delivery=Delivery.PENDING).values(delivery=delivery)
    return sum(
        session.connection().execute(query.where(Verdict.id.in_(chunk))).rowcount
        for chunk in chunks(ids)
    )


def _found(topic_id: int) -> ColumnElement[bool]:
    return (Verdict.topic_id == topic_id) & Verdict.run_id.is_not(None)
