"""Queries on sign-in links, sessions and API tokens."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from storage.tables import Credential, Proof


def find(session: Session, proof: Proof, digest: str, now: datetime) -> Credential | None:
    query = select(Credential).filter_by(proof=proof, digest=digest)
    return session.scalar(query.where(_live(now)))


def of_user(session: Session, user_id: int, proof: Proof, now: datetime) -> Sequence[Credential]:
    query = select(Credential).filter_by(user_id=user_id, proof=proof).where(_live(now))
    return session.scalars(query.order_by(Credential.id.desc())).all()


def remove(session: Session, user_id: int | None, credential_id: int) -> bool:
    """Whether it was still there: of two requests with one link, only one finds it."""
    statement = delete(Credential).filter_by(user_id=user_id, id=credential_id)
    return session.connection().execute(statement).rowcount > 0


def remove_expired(session: Session, now: datetime) -> None:
    session.execute(delete(Credential).where(Credential.expires_at <= now))


def _live(now: datetime) -> ColumnElement[bool]:
    return Credential.expires_at.is_(None) | (Credential.expires_at > now)
