"""Queries on users."""

from collections.abc import Sequence

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from storage import topics
from storage.tables import User


def everyone(session: Session) -> Sequence[User]:
    return session.scalars(select(User).order_by(User.email)).all()


def count(session: Session) -> int:
    return session.execute(select(func.count(User.id))).scalar_one()


def by_email(session: Session, email: str) -> User | None:
    return session.scalar(select(User).where(User.email == email))


def remove(session: Session, user_id: int) -> None:
    for topic in topics.of_user(session, user_id):
        topics.remove(session, topic.id)
    session.execute(delete(User).where(User.id == user_id))
