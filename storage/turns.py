"""Queries on whose turn it is at a site."""

from datetime import datetime

from sqlalchemy import update
from sqlalchemy.orm import Session

from storage.database import upsert
from storage.tables import Turn


def take(session: Session, site: str, holder: str, now: datetime, until: datetime) -> bool:
    """Between its own turns, a process keeps the pace by itself."""
    statement = (
        upsert(session, Turn)
        .values(site=site, holder=holder, free_at=until)
        .on_conflict_do_update(
            index_elements=["site"],
            set_={"holder": holder, "free_at": until},
            where=(Turn.free_at <= now) | (Turn.holder == holder),
        )
    )
    return session.scalar(statement.returning(Turn.site)) is not None


def free_at(session: Session, site: str, moment: datetime) -> None:
    session.execute(update(Turn).filter_by(site=site).values(free_at=moment))
