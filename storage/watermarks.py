"""Queries on how far searches have got, and on what they have cost."""

from datetime import date

from sqlalchemy import select
from sqlalchemy.orm import Session

from storage.tables import Quota, Watermark


def of_topic(session: Session, topic_id: int) -> dict[str, Watermark]:
    found = session.scalars(select(Watermark).filter_by(topic_id=topic_id))
    return {watermark.search: watermark for watermark in found}


def spent(session: Session, source: str, day: date) -> int:
    quota = session.get(Quota, source)
    return quota.pages if quota and quota.day == day else 0


def spend(session: Session, source: str, day: date, pages: int) -> None:
    session.merge(Quota(source=source, day=day, pages=spent(session, source, day) + pages))
