"""Queries on examples."""

from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from storage.tables import Example, Verdict


def of_topic(session: Session, topic_id: int) -> Sequence[Example]:
    query = select(Example).join(Verdict).where(Verdict.topic_id == topic_id)
    return session.scalars(query.order_by(Example.id)).all()


def count(session: Session, topic_id: int, *, relevant: bool) -> int:
    query = select(func.count()).select_from(Example).join(Verdict)
    query = query.where(Verdict.topic_id == topic_id, Example.relevant == relevant)
    return session.execute(query).scalar_one()
