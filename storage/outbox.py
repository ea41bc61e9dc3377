"""Queries on the outbox."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from storage.tables import Mail


def waiting(session: Session, tried_before: datetime | None) -> Sequence[int]:
    """The ids of the unsent mails, oldest first. Given a time, less those tried since."""
    query = select(Mail.id).where(Mail.sent_at.is_(None), ~Mail.refused).order_by(Mail.id)
    if tried_before:
        query = query.where(Mail.tried_at.is_(None) | (Mail.tried_at <= tried_before))
    return session.scalars(query).all()


def by_key(session: Session, key: str) -> Mail | None:
    return session.scalar(select(Mail).filter_by(key=key))


def made_at(session: Session, user_id: int, moment: datetime) -> Mail | None:
    return session.scalar(select(Mail).filter_by(user_id=user_id, created_at=moment))


def of_user(session: Session, user_id: int, limit: int) -> Sequence[Mail]:
    """Newest first."""
    query = select(Mail).filter_by(user_id=user_id).order_by(Mail.id.desc())
    return session.scalars(query.limit(limit)).all()


def failing(session: Session, limit: int) -> Sequence[Mail]:
    query = select(Mail).where(Mail.sent_at.is_(None), Mail.error.is_not(None))
    return session.scalars(query.order_by(Mail.id.desc()).limit(limit)).all()


def try_again(session: Session) -> None:
    """Have the unsent mails, refused ones too, sent at the next chance."""
    session.execute(update(Mail).where(Mail.sent_at.is_(None)).values(refused=False, tried_at=None))


def record_attempt(
    session: Session, mail_id: int, now: datetime, error: str | None, refused: bool
) -> None:
    outcome = {
        "tried_at": now,
        "sent_at": None if error else now,
        "error": error,
        "refused": refused,
    }
    session.execute(update(Mail).where(Mail.id == mail_id).values(outcome))
