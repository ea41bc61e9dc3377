"""Queries on leases."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from storage.database import chunks, upsert
from storage.tables import Lease, Turn


def take(session: Session, name: str, holder: str, until: datetime) -> bool:
    statement = upsert(session, Lease).values(name=name, holder=holder, until=until)
    return session.scalar(statement.on_conflict_do_nothing().returning(Lease.name)) is not None


def taken(session: Session, now: datetime | None = None) -> set[str]:
    """Given the time, less those that have expired."""
    query = select(Lease.name)
    return set(session.scalars(query.where(Lease.until >= now) if now else query))


def renew(session: Session, holder: str, until: datetime) -> None:
    session.execute(update(Lease).filter_by(holder=holder).values(until=until))


def release(session: Session, holder: str, names: Collection[str]) -> None:
    for chunk in chunks(list(names)):
        session.execute(delete(Lease).filter_by(holder=holder).where(Lease.name.in_(chunk)))


def release_all(session: Session, holder: str) -> None:
    session.execute(delete(Lease).filter_by(holder=holder))


def expired(session: Session, now: datetime) -> set[str]:
    """The holders that have not renewed in time."""
    return set(session.scalars(select(Lease.holder).where(Lease.until < now)))


def break_all(session: Session, holders: Collection[str], turns_end: datetime) -> None:
    session.execute(delete(Lease).where(Lease.holder.in_(holders)))
    held = update(Turn).where(Turn.holder.in_(holders), Turn.free_at > turns_end)
    session.execute(held.values(free_at=turns_end))
