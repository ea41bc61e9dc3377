"""Queries on which searches and feeds have returned which candidates."""

from collections.abc import Collection
from hashlib import blake2b

from sqlalchemy import BigInteger, literal, select
from sqlalchemy.orm import Session

from storage.database import chunks, upsert
from storage.tables import Candidate, Find


def search_id(source: str, query: str | None) -> int:
    """Of a source's name and a query as the topic has it, or of a feed's address and None."""
    digest = blake2b(f"{source} {query or ''}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def add(session: Session, topic_id: int, keys: Collection[str], search: int) -> None:
    found = select(Candidate.id, literal(search, BigInteger)).filter_by(topic_id=topic_id)
    for chunk in chunks(sorted(keys)):
        rows = found.where(Candidate.key.in_(chunk))
        statement = upsert(session, Find).from_select(["candidate_id", "search_id"], rows)
        session.execute(statement.on_conflict_do_nothing())
