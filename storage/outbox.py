"""Queries on the outbox."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from storage.tables import Mail


def waiting(session: Session, tried_before: datetime | None) -> Sequence[int]:
    """The ids of the unsent mails, oldest first. Given a time, less those tried since."""
    query = select(Mail.id).where(Mail.sent_at.is_(None)).order_by(Mail.id)
    if tried_before:
        query = query.where(Mail.tried_at.is_(None) | (Mail.tried_at <= tried_before))
    return session.scalars(query).all()


def record_attempt(session: Session, mail_id: int, now: datetime, error: str | None) -> None:
    outcome = {"tried_at": now, "sent_at": None if error else now, "error": error}
    session.execute(update(Mail).where(Mail.id == mail_id).values(outcome))
