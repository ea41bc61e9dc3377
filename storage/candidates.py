"""Queries on the addresses that a topic has seen."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

from sqlalchemy import exists, insert, select
from sqlalchemy.orm import Session, lazyload

from storage.database import chunks, scalars_among
from storage.tables import Candidate, Find, Verdict

_IN_ORDER = (Candidate.run_id, Candidate.rank, Candidate.key)


def known(session: Session, topic_id: int, keys: Collection[str]) -> set[str]:
    query = select(Candidate.key).where(Candidate.topic_id == topic_id)
    return set(scalars_among(session, query, Candidate.key, list(keys)))


def unread(session: Session, topic_id: int, keys: Sequence[str]) -> dict[str, Candidate]:
    """Those with these keys that have no document yet."""
    query = select(Candidate).filter_by(topic_id=topic_id, document_id=None)
    return {one.key: one for one in scalars_among(session, query, Candidate.key, keys)}


def with_guids(
    session: Session, topic_id: int, keys: Sequence[str], feed: int
) -> dict[str, Candidate]:
    """Those that only this feed has returned. Another may call the same item something else."""
    query = select(Candidate).filter_by(topic_id=topic_id).options(lazyload(Candidate.document))
    query = query.where(~exists().where(Find.candidate_id == Candidate.id, Find.search_id != feed))
    return {one.key: one for one in scalars_among(session, query, Candidate.key, keys)}


def by_key(session: Session, topic_id: int, key: str) -> Candidate | None:
    return session.scalar(select(Candidate).filter_by(topic_id=topic_id, key=key))


def to_read(session: Session, topic_id: int, now: datetime) -> dict[int, str]:
    """By id, the addresses of the new candidates and of those whose retry is due."""
    query = select(Candidate.id, Candidate.url).filter_by(topic_id=topic_id).order_by(Candidate.id)
    new = query.filter_by(verdict_id=None, document_id=None).where(Candidate.run_id.is_not(None))
    again = query.where(Candidate.retry_at < now)
    return {row.id: row.url for rows in (new, again) for row in session.execute(rows)}


def by_ids(session: Session, ids: Sequence[int]) -> Sequence[Candidate]:
    query = select(Candidate).where(Candidate.id.in_(ids))
    return session.scalars(query.order_by(Candidate.id)).all()


def add(session: Session, rows: Sequence[Mapping[str, object]]) -> None:
    if rows:
        session.connection().execute(insert(Candidate), rows)


def to_merge(session: Session, topic_id: int, limit: int) -> Sequence[Candidate]:
    """The next candidates that are read but in no group yet, the best placed first."""
    query = select(Candidate).filter_by(topic_id=topic_id, verdict_id=None)
    query = query.where(Candidate.document_id.is_not(None))
    return session.scalars(query.order_by(*_IN_ORDER).limit(limit)).all()


def copies_to_judge(session: Session, topic_id: int) -> Sequence[tuple[Candidate, Verdict]]:
    """The candidates of stale groups, other than the one that stands for each."""
    query = select(Candidate, Verdict).join(Verdict, Candidate.verdict_id == Verdict.id)
    query = query.where(Verdict.topic_id == topic_id, Verdict.stale)
    others = query.where(Candidate.document_id != Verdict.document_id).order_by(Candidate.id)
    return [(copy, verdict) for copy, verdict in session.execute(others)]


def addresses(session: Session, verdict_ids: Sequence[int]) -> dict[int, list[str]]:
    """Where the topic found each group's documents."""
    found = defaultdict(list)
    query = select(Candidate.verdict_id, Candidate.url).order_by(*_IN_ORDER)
    for chunk in chunks(verdict_ids):
        for row in session.execute(query.where(Candidate.verdict_id.in_(chunk))):
            found[row.verdict_id].append(row.url)
    return found
