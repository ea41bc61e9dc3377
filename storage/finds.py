"""Queries on which searches and feeds have returned which candidates."""

from collections import defaultdict
from collections.abc import Collection
from hashlib import blake2b

from sqlalchemy import BigInteger, literal, select
from sqlalchemy.orm import Session

from storage.database import chunks, upsert
from storage.tables import Candidate, Find, Run, Verdict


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


def of_recent_hits(session: Session, topic_id: int, limit: int) -> list[set[int]]:
    """For each of the latest hits, the searches that have returned it or a duplicate."""
    hits = select(Verdict.id).filter_by(topic_id=topic_id, relevant=True)
    latest = hits.where(Verdict.run_id.is_not(None)).order_by(Verdict.run_id.desc()).limit(limit)
    query = select(Candidate.verdict_id, Find.search_id).join(Find)
    searches = defaultdict(set)
    for verdict_id, search in session.execute(query.where(Candidate.verdict_id.in_(latest))):
        searches[verdict_id].add(search)
    return list(searches.values())


def last_asked(session: Session, topic_id: int) -> list[str]:
    """The sources and feeds of the last finished run, as its report names them."""
    query = select(Run.health).where(Run.topic_id == topic_id, Run.finished_at.is_not(None))
    return list(session.scalar(query.order_by(Run.id.desc()).limit(1)) or ())
