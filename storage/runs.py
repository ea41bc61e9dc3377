"""Queries on runs."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from storage.tables import Candidate, Document, Run, Topic, Verdict


def start(session: Session, topic_id: int, now: datetime, again: bool = False) -> Run:
    """A new run, or the one that was interrupted or is tried `again`: a night is one run."""
    run = unfinished(session, topic_id)
    if run is None and again and (run := last(session, topic_id)):
        run.started_at, run.finished_at, run.reported = now, None, False
    if run is None:
        run = Run(topic_id=topic_id, started_at=now)
        session.add(run)
        session.flush()
    polled = (Candidate.topic_id == topic_id) & Candidate.run_id.is_(None)
    session.execute(update(Candidate).where(polled).values(run_id=run.id))
    return run


def unfinished(session: Session, topic_id: int) -> Run | None:
    return session.scalar(select(Run).where(Run.topic_id == topic_id, Run.finished_at.is_(None)))


def set_progress(session: Session, run_id: int, stage: str, done: int, total: int) -> None:
    session.execute(update(Run).filter_by(id=run_id).values(stage=stage, done=done, total=total))


def finish(session: Session, run: Run, found: set[str], now: datetime) -> None:
    """Close a run, counting each stage from what it stored."""
    new = session.execute(
        select(Candidate.key, Candidate.verdict_id, Document.unread)
        .outerjoin(Document)
        .where(Candidate.run_id == run.id)
    ).all()
    groups, relevant = session.execute(
        select(func.count(), func.count().filter(Verdict.relevant)).where(Verdict.run_id == run.id)
    ).one()
    run.found, run.new = len(found | {row.key for row in new}), len(new)
    run.unread = sum(row.unread is not None for row in new)
    run.duplicates = max(0, sum(row.verdict_id is not None for row in new) - groups)
    run.relevant, run.finished_at = relevant, now


def latest(session: Session, topic_id: int, limit: int, offset: int = 0) -> Sequence[Run]:
    """The last finished runs, newest first."""
    query = select(Run).where(Run.topic_id == topic_id, Run.finished_at.is_not(None))
    return session.scalars(query.order_by(Run.id.desc()).offset(offset).limit(limit)).all()


def last(session: Session, topic_id: int) -> Run | None:
    return next(iter(latest(session, topic_id, 1)), None)


def last_of_each(session: Session) -> Sequence[tuple[Run, Topic]]:
    ids = select(func.max(Run.id)).where(Run.finished_at.is_not(None)).group_by(Run.topic_id)
    query = select(Run, Topic).join(Topic).where(Run.id.in_(ids)).order_by(Run.id.desc())
    return [(run, topic) for run, topic in session.execute(query)]


def unreported(session: Session, topic_id: int) -> Sequence[Run]:
    """The finished runs that no digest has covered, oldest first."""
    query = select(Run).where(Run.topic_id == topic_id, Run.finished_at.is_not(None), ~Run.reported)
    return session.scalars(query.order_by(Run.id)).all()


def mark_reported(session: Session, topic_id: int, up_to: int) -> None:
    covered = (Run.topic_id == topic_id) & (Run.id <= up_to) & ~Run.reported
    session.execute(update(Run).where(covered).values(reported=True))
