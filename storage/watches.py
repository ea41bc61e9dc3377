"""Queries on the hits whose pages are revisited."""

from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session, contains_eager

from storage.tables import Document, Reading, Subscription, Topic, Verdict, Watch


def due(
    session: Session, topic: Topic, now: datetime, first_read_before: datetime, limit: int
) -> list[tuple[Verdict, Watch | None]]:
    """Newest first. Only a page that was fetched has a text to compare with."""
    query = select(Verdict, Watch).join(Document).outerjoin(Watch)
    query = query.options(contains_eager(Verdict.document))
    if topic.watch_all:
        query = query.where(Verdict.topic_id == topic.id, Verdict.relevant.is_(True))
    else:
        others = select(Subscription.user_id).filter_by(topic_id=topic.id)
        readers = [topic.user_id, *session.scalars(others)]
        starred = select(Reading.verdict_id).where(
            Reading.user_id.in_(readers), Reading.starred.is_(True)
        )
        # The sum keeps the planner off the topic's indexes: few hits are starred.
        query = query.where(Verdict.id.in_(starred), Verdict.topic_id + 0 == topic.id)
    unwatched = Watch.verdict_id.is_(None) & (Document.stored_at <= first_read_before)
    query = query.where(Document.shared_key.is_not(None), unwatched | (Watch.due_at <= now))
    rows = session.execute(query.order_by(Verdict.id.desc()).limit(limit))
    return [(verdict, watch) for verdict, watch in rows]
