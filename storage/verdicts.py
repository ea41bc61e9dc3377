"""Queries on verdicts."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.orm import Session, defer, lazyload

from storage.database import chunks, rows_among, scalars_among
from storage.examples import UNRATED
from storage.tables import Candidate, Delivery, Document, Run, Verdict

_BEST_FIRST = (Verdict.score.desc(), Verdict.id)
_REASONS = (Verdict.reasons, Verdict.keywords, Verdict.subtopics, Verdict.subtopic_scores)


def by_ids(
    session: Session, ids: Sequence[int], *, lock: bool = False, whole: bool = True
) -> list[Verdict]:
    """With `lock`, nobody else changes them until the transaction ends.

    Unless `whole`, their documents and reasons are read only if asked for within the transaction.
    """
    query = select(Verdict).order_by(Verdict.id)
    query = query.with_for_update(of=Verdict) if lock else query
    query = query if whole else query.options(lazyload(Verdict.document), *map(defer, _REASONS))
    return list(scalars_among(session, query, Verdict.id, ids))


def in_order(session: Session, ids: Sequence[int]) -> list[Verdict]:
    found = {verdict.id: verdict for verdict in by_ids(session, ids)}
    return [found[key] for key in ids if key in found]


def found_at(session: Session, ids: Sequence[int]) -> dict[int, datetime]:
    query = select(Verdict.id, Run.started_at).join(Run).where(Verdict.id.in_(ids))
    return {row.id: row.started_at for row in session.execute(query)}


def stale_ids(session: Session, topic_id: int) -> Sequence[int]:
    query = select(Verdict.id).filter_by(topic_id=topic_id, stale=True)
    return session.scalars(query.order_by(Verdict.id)).all()


def background(session: Session, topic_id: int, limit: int) -> Iterable[Document]:
    """The documents that the query brought most recently and the user has not rated."""
    query = select(Document).join(Verdict).where(_found(topic_id), Verdict.matched, UNRATED)
    query = query.where(~Verdict.expired)
    return session.scalars(query.order_by(Verdict.id.desc()).limit(limit)).yield_per(100)


def known(session: Session, topic_id: int) -> Sequence[Document]:
    """The records that the user has imported as neither relevant nor irrelevant."""
    query = select(Document).join(Verdict).where(Verdict.topic_id == topic_id, UNRATED)
    return session.scalars(query.where(Verdict.run_id.is_(None)).order_by(Verdict.id)).all()


def subtopic_lists(session: Session, topic_id: int) -> Sequence[list[str]]:
    return session.scalars(select(Verdict.subtopics).filter_by(topic_id=topic_id).distinct()).all()


def replace_subtopics(session: Session, topic_id: int, old: list[str], new: list[str]) -> None:
    for relevant in (True, False):
        same = update(Verdict).filter_by(topic_id=topic_id, relevant=relevant, subtopics=old)
        session.connection().execute(same.values(subtopics=new))


def count_hits(session: Session, topic_id: int) -> int:
    query = select(func.count()).where(_found(topic_id), Verdict.relevant.is_(True))
    return session.execute(query).scalar_one()


def count_latest(session: Session, topic_id: int) -> int:
    """How many that fit a query came with the run that brought the newest."""
    newest = select(Verdict.run_id).where(_found(topic_id)).order_by(Verdict.id.desc()).limit(1)
    query = select(func.count()).where(Verdict.run_id == newest.scalar_subquery().correlate(None))
    return session.execute(query.where(Verdict.matched)).scalar_one()


def hit_ids(session: Session, topic_id: int, delivery: Delivery) -> Sequence[int]:
    """Best first."""
    query = select(Verdict.id).filter_by(topic_id=topic_id, relevant=True, delivery=delivery)
    return session.scalars(query.order_by(*_BEST_FIRST)).all()


def doubted_ids(
    session: Session, topic_id: int, doubts: Sequence[str], first_run_id: int, limit: int
) -> Sequence[int]:
    """The best rejects with one of these doubts that no digest has shown, from that run on."""
    query = select(Verdict.id).filter_by(topic_id=topic_id, relevant=False)
    query = query.filter_by(delivery=Delivery.PENDING)
    query = query.where(Verdict.run_id >= first_run_id, Verdict.doubt.in_(doubts))
    return session.scalars(query.order_by(*_BEST_FIRST).limit(limit)).all()


def set_delivery(session: Session, ids: Sequence[int], delivery: Delivery, now: datetime) -> int:
    """Record what a digest does with verdicts. Returns how many no digest had had before."""
    untold = Verdict.delivery.in_([Delivery.PENDING, Delivery.PROMOTED])
    query = update(Verdict).where(untold).values(delivery=delivery, told_at=now)
    return sum(
        session.connection().execute(query.where(Verdict.id.in_(chunk))).rowcount
        for chunk in chunks(ids)
    )


def rewrites(session: Session, ids: Sequence[int]) -> dict[int, int]:
    """For those of these hits that retell another, that one."""
    query = select(Verdict.id, Verdict.rewrite_of).where(Verdict.rewrite_of.is_not(None))
    return {key: other for key, other in rows_among(session, query, Verdict.id, ids) if other}


def set_rewrites(session: Session, leaders: Mapping[int, int | None]) -> None:
    if leaders:
        rows = [{"id": key, "rewrite_of": leader} for key, leader in leaders.items()]
        session.execute(update(Verdict), rows)


def set_matched(session: Session, topic_id: int, keys: Sequence[str]) -> None:
    """Have these candidates judged again if they were held not to fit the query, as now they do."""
    query = update(Verdict).where(~Verdict.matched, ~Verdict.expired, UNRATED)
    query = query.values(matched=True, stale=True, judged=False)
    groups = select(Candidate.verdict_id).filter_by(topic_id=topic_id)
    for chunk in chunks(keys):
        session.execute(query.where(Verdict.id.in_(groups.where(Candidate.key.in_(chunk)))))


def make_stale(session: Session, topic_id: int, found_since: datetime) -> None:
    """Have the next run judge the recent unrated documents again."""
    recent = select(Run.id).where(Run.topic_id == topic_id, Run.started_at >= found_since)
    query = update(Verdict).where(Verdict.run_id.in_(recent))
    query = query.where(~Verdict.stale, ~Verdict.expired, UNRATED)
    session.execute(query.values(stale=True), execution_options={"synchronize_session": False})


def _found(topic_id: int) -> ColumnElement[bool]:
    return (Verdict.topic_id == topic_id) & Verdict.run_id.is_not(None)
