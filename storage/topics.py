"""Queries on topics."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from storage import documents
from storage.database import chunks
from storage.tables import Candidate, Document, Topic, Verdict


def of_user(session: Session, user_id: int | None) -> Sequence[Topic]:
    """One user's topics, or with None everyone's."""
    query = select(Topic).order_by(Topic.user_id, Topic.id)
    return session.scalars(query.where(Topic.user_id == user_id) if user_id else query).all()


def due(session: Session, now: datetime) -> Sequence[Topic]:
    query = select(Topic).where(Topic.due_at <= now).order_by(Topic.user_id, Topic.id)
    return session.scalars(query).all()


def wanted(session: Session) -> Sequence[Topic]:
    """Those that the user has asked to run, or has changed since they were last judged."""
    query = select(Topic).where(Topic.requested_at.is_not(None) | Topic.changed_at.is_not(None))
    since = func.coalesce(Topic.requested_at, Topic.changed_at)
    return session.scalars(query.order_by(since)).all()


def is_as_read(session: Session, topic: Topic) -> bool:
    """Whether it has been neither run, paused nor removed since."""
    query = select(Topic.due_at, Topic.requested_at).filter_by(id=topic.id)
    return tuple(session.execute(query).first() or ()) == (topic.due_at, topic.requested_at)


def clear_request(session: Session, topic: Topic) -> None:
    """A request that was made since the topic was read stays."""
    same = update(Topic).filter_by(id=topic.id, requested_at=topic.requested_at)
    session.execute(same.values(requested_at=None))


def to_poll(session: Session, before: datetime) -> list[Topic]:
    """The topics with feeds, and not paused, that were last polled before then."""
    query = select(Topic).where(Topic.due_at.is_not(None), func.json_array_length(Topic.feeds) > 0)
    query = query.where(Topic.polled_at.is_(None) | (Topic.polled_at <= before))
    return list(session.scalars(query))


def mark_polled(session: Session, ids: Sequence[int], now: datetime) -> None:
    for chunk in chunks(ids):
        session.execute(update(Topic).where(Topic.id.in_(chunk)).values(polled_at=now))


def hold(session: Session, topic_id: int) -> bool:
    """Whether the topic is still there. If so, it stays until the transaction ends."""
    query = select(Topic.id).where(Topic.id == topic_id).with_for_update(key_share=True)
    return session.scalar(query) is not None


def postpone(session: Session, topic: Topic, due_at: datetime, retries: int) -> None:
    """Move the due time on, unless the topic was paused or rescheduled since it was read."""
    unchanged = (Topic.id == topic.id) & (Topic.due_at == topic.due_at) & Topic.due_at.is_not(None)
    session.execute(update(Topic).where(unchanged).values(due_at=due_at, retries=retries))


def set_alarmed(session: Session, topic_id: int, sources: list[str]) -> None:
    session.execute(update(Topic).where(Topic.id == topic_id).values(alarmed=sources))


def to_suggest_for(session: Session, before: datetime) -> Topic | None:
    """One whose user has asked for suggestions or, unless it is paused, has had none since then."""
    old = (Topic.suggested_at < before) & Topic.due_at.is_not(None)
    query = select(Topic).where(Topic.suggested_at.is_(None) | old)
    return session.scalar(query.order_by(Topic.suggested_at.nulls_first()).limit(1))


def mark_told(session: Session, topic_id: int, now: datetime) -> None:
    session.execute(update(Topic).where(Topic.id == topic_id).values(told_at=now))


def remove(session: Session, topic_id: int) -> None:
    """With the shared pages that no other topic has, since they tell what it was about."""
    hold(session, topic_id)
    pages = select(Candidate.document_id).filter_by(topic_id=topic_id).distinct()
    seen = session.scalars(pages).all()
    # These point to the topic's documents and runs, so they go before the cascade reaches those.
    for table in (Candidate, Verdict):
        session.execute(delete(table).where(table.topic_id == topic_id))
    session.execute(delete(Topic).where(Topic.id == topic_id))
    for chunk in chunks(seen):
        session.execute(delete(Document).where(Document.id.in_(chunk), *documents.UNUSED))
