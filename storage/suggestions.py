"""Queries on suggestions, and on the verdicts that they are drawn from."""

from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from storage.examples import UNRATED
from storage.tables import Document, Suggestion, Verdict


def open_of(session: Session, topic_id: int) -> Sequence[Suggestion]:
    """Best first."""
    query = select(Suggestion).filter_by(topic_id=topic_id, dismissed=False)
    return session.scalars(query.order_by(Suggestion.id)).all()


def dismissed_of(session: Session, topic_id: int) -> Sequence[Suggestion]:
    return session.scalars(select(Suggestion).filter_by(topic_id=topic_id, dismissed=True)).all()


def replace_open(session: Session, topic_id: int, fresh: Sequence[Suggestion]) -> None:
    """Ids give the order, so a suggestion keeps its id only if all those before it keep theirs."""
    refused = {(one.kind, one.value) for one in dismissed_of(session, topic_id)}
    old = {(one.kind, one.value): one for one in open_of(session, topic_id)}
    last_id, in_order = 0, True
    for one in fresh:
        if (key := (one.kind, one.value)) in refused:
            continue
        same = old.get(key)
        if same and in_order and same.id > last_id:
            same.reason, same.members, last_id = one.reason, one.members, same.id
            del old[key]
        else:
            one.topic_id, one.told, in_order = topic_id, bool(same and same.told), False
            session.add(one)
    for one in old.values():
        session.delete(one)


def recent_results(session: Session, topic_id: int, limit: int) -> Sequence[Verdict]:
    """The latest unrated verdicts on what fitted a query, as long as they have their text."""
    query = select(Verdict).filter_by(topic_id=topic_id, judged=True, expired=False)
    query = query.where(Verdict.matched | Verdict.relevant, UNRATED)
    return session.scalars(query.order_by(Verdict.id.desc()).limit(limit)).all()


def named_feeds(session: Session, topic_id: int, limit: int) -> list[tuple[str, str, int]]:
    """Of what searches have lately found: each site, a feed that its pages name, and their hits."""
    query = select(Verdict.document_id, Verdict.relevant).filter_by(topic_id=topic_id)
    latest = query.where(Verdict.query.is_not(None)).order_by(Verdict.id.desc()).limit(limit)
    recent = latest.subquery()
    hits = func.count().filter(recent.c.relevant)
    rows = session.execute(
        select(Document.site, Document.feed, hits)
        .join(recent, recent.c.document_id == Document.id)
        .where(Document.feed.is_not(None))
        .group_by(Document.site, Document.feed)
        .order_by(hits.desc(), Document.feed)
    )
    return [(site, feed, hits) for site, feed, hits in rows if site and feed]
