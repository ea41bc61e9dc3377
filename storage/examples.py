"""Queries on examples."""

from collections.abc import Hashable, Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from storage.database import chunks
from storage.tables import Example, Verdict


def of_topic(session: Session, topic_id: int) -> Sequence[Example]:
    query = select(Example).join(Verdict).where(Verdict.topic_id == topic_id)
    return session.scalars(query.order_by(Example.id)).all()


def of_verdict(session: Session, verdict_id: int) -> Example | None:
    return session.scalar(select(Example).filter_by(verdict_id=verdict_id))


def subtopics(session: Session, topic_id: int) -> list[str]:
    query = select(Example.subtopics).join(Verdict).where(Verdict.topic_id == topic_id)
    return sorted({path for paths in session.scalars(query) for path in paths})


def kinds(session: Session, topic_id: int) -> dict[int, Hashable]:
    """For each example's id, oldest first, all that it says but its text."""
    query = select(Example.id, Example.rated, Example.relevant, Example.subtopics).join(Verdict)
    rows = session.execute(query.where(Verdict.topic_id == topic_id).order_by(Example.id))
    return {row.id: (row.rated, row.relevant, *row.subtopics) for row in rows}


def by_ids(session: Session, ids: Sequence[int]) -> list[Example]:
    query = select(Example).order_by(Example.id)
    return [one for ids in chunks(ids) for one in session.scalars(query.where(Example.id.in_(ids)))]


def count(session: Session, topic_id: int, *, relevant: bool) -> int:
    query = select(func.count()).select_from(Example).join(Verdict)
    query = query.where(Verdict.topic_id == topic_id, Example.relevant == relevant)
    return session.execute(query).scalar_one()
