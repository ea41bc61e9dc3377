"""Queries on who else reads a topic."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from storage.tables import Subscription, Topic, User


def to_topic(session: Session, topic_id: int) -> Sequence[Subscription]:
    query = select(Subscription).filter_by(topic_id=topic_id)
    return session.scalars(query.order_by(Subscription.email)).all()


def of_user(session: Session, user_id: int) -> Sequence[Subscription]:
    query = select(Subscription).filter_by(user_id=user_id)
    return session.scalars(query.order_by(Subscription.id)).all()


def invitations(session: Session, email: str) -> Sequence[Subscription]:
    query = select(Subscription).filter_by(email=email, user_id=None)
    return session.scalars(query.order_by(Subscription.id)).all()


def readers(session: Session, topic: Topic) -> Sequence[User]:
    """Its owner and its subscribers."""
    subscribers = select(Subscription.user_id).filter_by(topic_id=topic.id)
    query = select(User).where((User.id == topic.user_id) | User.id.in_(subscribers))
    return session.scalars(query.order_by(User.id)).all()
