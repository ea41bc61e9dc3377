"""Queries on examples."""

from collections.abc import Sequence
from itertools import product

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from storage.tables import Example, Verdict


def of_topic(session: Session, topic_id: int) -> Sequence[Example]:
    query = select(Example).join(Verdict).where(Verdict.topic_id == topic_id)
    return session.scalars(query.order_by(Example.id)).all()


def of_verdict(session: Session, verdict_id: int) -> Example | None:
    return session.scalar(select(Example).filter_by(verdict_id=verdict_id))


def subtopics(session: Session, topic_id: int) -> list[str]:
    query = select(Example.subtopics).join(Verdict).where(Verdict.topic_id == topic_id)
    return sorted({path for paths in session.scalars(query) for path in paths})


def latest(session: Session, topic_id: int, limit: int) -> list[Example]:
    """The newest of each kind, up to the limit: brought or rated, and relevant or not."""
    query = select(Example).join(Verdict).where(Verdict.topic_id == topic_id)
    query = query.order_by(Example.id.desc()).limit(limit)
    kinds = product((False, True), repeat=2)
    chosen = (
        query.where(Example.rated == rated, Example.relevant == wanted) for rated, wanted in kinds
    )
    return sorted((one for kind in chosen for one in session.scalars(kind)), key=lambda one: one.id)


def count(session: Session, topic_id: int, *, relevant: bool) -> int:
    query = select(func.count()).select_from(Example).join(Verdict)
    query = query.where(Verdict.topic_id == topic_id, Example.relevant == relevant)
    return session.execute(query).scalar_one()
