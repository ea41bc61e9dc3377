"""Queries on how far searches have got, and on what they have cost."""

from collections.abc import Sequence
from datetime import date, datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from storage.tables import Quota, Topic, Watermark


def of_topic(session: Session, topic_id: int) -> dict[str, Watermark]:
    found = session.scalars(select(Watermark).filter_by(topic_id=topic_id))
    return {watermark.search: watermark for watermark in found}


def topics_due(session: Session, search: str, before: datetime) -> Sequence[Topic]:
    """Those that have made this search, and run again before then."""
    query = select(Topic).join(Watermark).where(Watermark.search == search, Topic.due_at <= before)
    return session.scalars(query).all()


def spent(session: Session, source: str, day: date) -> int:
    quota = session.get(Quota, source)
    return quota.pages if quota and quota.day == day else 0


def spend(session: Session, source: str, day: date, pages: int) -> None:
    session.merge(Quota(source=source, day=day, pages=spent(session, source, day) + pages))
