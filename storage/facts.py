"""Queries on the installation's facts."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from storage.database import upsert
from storage.tables import Fact


def get(session: Session, name: str) -> str | None:
    return session.scalar(select(Fact.value).filter_by(name=name))


def put(session: Session, name: str, value: str) -> None:
    statement = upsert(session, Fact).values(name=name, value=value)
    session.execute(statement.on_conflict_do_update(index_elements=["name"], set_={"value": value}))


def settle(session: Session, name: str, proposal: str) -> str:
    """The fact's value. The first proposal to be made is kept."""
    statement = upsert(session, Fact).values(name=name, value=proposal)
    session.execute(statement.on_conflict_do_nothing())
    return get(session, name) or proposal
