"""Queries on users."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from storage import topics
from storage.tables import Subscription, User


def everyone(session: Session) -> Sequence[User]:
    return session.scalars(select(User).order_by(User.email)).all()


def count(session: Session) -> int:
    return session.execute(select(func.count(User.id))).scalar_one()


def by_email(session: Session, email: str) -> User | None:
    return session.scalar(select(User).where(User.email == email))


def with_digest_due(session: Session, now: datetime) -> Sequence[User]:
    return session.scalars(select(User).where(User.digest_due_at <= now).order_by(User.id)).all()


def admins(session: Session) -> Sequence[User]:
    return session.scalars(select(User).where(User.admin).order_by(User.id)).all()


def remove(session: Session, user: User) -> None:
    session.execute(delete(Subscription).filter_by(email=user.email))
    for topic in topics.of_user(session, user.id):
        topics.remove(session, topic.id)
    session.execute(delete(User).where(User.id == user.id))
