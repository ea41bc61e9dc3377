"""Queries that join groups of duplicates."""

from collections.abc import Sequence

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from storage import readings
from storage.tables import Candidate, Mark, Verdict


def lock(session: Session, groups: Sequence[Verdict]) -> None:
    """Bring them up to date, and keep a digest or a rating off them until the transaction ends."""
    query = select(Verdict).where(Verdict.id.in_([group.id for group in groups]))
    query = query.order_by(Verdict.id).with_for_update(of=Verdict)
    session.scalars(query.execution_options(populate_existing=True)).all()


def absorb(session: Session, survivor: Verdict, other: Verdict) -> None:
    """Give one group the candidates and marks of another, and delete that."""
    present = select(Mark.mark).filter_by(verdict_id=survivor.id)
    session.execute(delete(Mark).filter_by(verdict_id=other.id).where(Mark.mark.in_(present)))
    for table in (Mark, Candidate):
        session.execute(update(table).filter_by(verdict_id=other.id).values(verdict_id=survivor.id))
    readings.hand_over(session, other.id, survivor.id)
    session.delete(other)
