"""Queries on what readers have read, starred and been told."""

from collections.abc import Sequence

from sqlalchemy import exists, select, update
from sqlalchemy.orm import Session

from storage.database import scalars_among, upsert
from storage.tables import Reading, Subscription, Verdict

_MAX_NEWS_CHARS = 2000


def of_verdicts(session: Session, user_id: int, ids: Sequence[int]) -> dict[int, Reading]:
    query = select(Reading).filter_by(user_id=user_id)
    return {one.verdict_id: one for one in scalars_among(session, query, Reading.verdict_id, ids)}


def mark(session: Session, user_id: int, ids: Sequence[int], **flags: bool) -> None:
    if ids:
        statement = upsert(session, Reading).on_conflict_do_update(
            index_elements=[Reading.verdict_id, Reading.user_id], set_=flags
        )
        rows = [{"user_id": user_id, "verdict_id": key, **flags} for key in ids]
        session.connection().execute(statement, rows)


def starred(session: Session, ids: Sequence[int]) -> set[int]:
    """Those of these verdicts that anyone has starred."""
    query = select(Reading.verdict_id).where(Reading.starred, Reading.verdict_id.in_(ids))
    return set(session.scalars(query))


def untold_ids(session: Session, subscription: Subscription) -> Sequence[int]:
    """The hits that no digest of this subscriber's has had, best first."""
    told = (Reading.user_id == subscription.user_id) & Reading.told
    query = select(Verdict.id).filter_by(topic_id=subscription.topic_id, relevant=True)
    query = query.where(Verdict.run_id > subscription.after_run_id)
    query = query.where(~exists().where(Reading.verdict_id == Verdict.id, told))
    return session.scalars(query.order_by(Verdict.score.desc(), Verdict.id)).all()


def add_news(session: Session, verdict_id: int, user_id: int | None, passage: str) -> None:
    """For all who have starred the verdict, and for this user."""
    if user_id and session.get(Reading, (verdict_id, user_id)) is None:
        session.add(Reading(verdict_id=verdict_id, user_id=user_id))
    for reading in session.scalars(select(Reading).filter_by(verdict_id=verdict_id)):
        if reading.starred or reading.user_id == user_id:
            reading.news = f"{passage} {reading.news or ''}"[:_MAX_NEWS_CHARS].strip()


def news(session: Session, user_id: int, topic_id: int, limit: int) -> dict[int, str]:
    """By verdict, oldest first."""
    query = select(Reading.verdict_id, Reading.news).join(Verdict).where(Reading.news.is_not(None))
    # The sum keeps the planner off the topic's indexes: few readings have news.
    query = query.where(Reading.user_id == user_id, Verdict.topic_id + 0 == topic_id)
    rows = session.execute(query.order_by(Reading.verdict_id).limit(limit))
    return {key: passage or "" for key, passage in rows}


def clear_news(session: Session, user_id: int, ids: Sequence[int]) -> None:
    told = update(Reading).where(Reading.user_id == user_id, Reading.verdict_id.in_(ids))
    session.execute(told.values(news=None))


def hand_over(session: Session, from_id: int, to_id: int) -> None:
    """Give one verdict whatever readers have set on another."""
    for old in session.scalars(select(Reading).filter_by(verdict_id=from_id)).all():
        if flags := {name: True for name in ("read", "starred", "told") if getattr(old, name)}:
            mark(session, old.user_id, [to_id], **flags)
