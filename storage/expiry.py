"""Queries that drop what is old and that nothing needs."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import delete, exists, func, select, update
from sqlalchemy.orm import Session

from storage.examples import UNRATED
from storage.tables import Candidate, Document, Embedding, Mail, Run, Turn, Verdict

# Not brought by the user. The sum keeps the planner off the index on `run_id`.
_FOUND = Verdict.run_id + 0 > 0
_NO_TEXT: dict[str, object] = {
    "text": "",
    "spaced": None,
    "emphasis": "",
    "links": [],
    "validators": {},
}


def last_found_before(session: Session, topic_id: int, moment: datetime) -> int:
    """An id up to which all of the topic's verdicts are that old."""
    recent = select(Run.id).where(Run.topic_id == topic_id, Run.started_at >= moment)
    first_recent = session.scalar(select(func.min(Verdict.id)).where(Verdict.run_id.in_(recent)))
    return (first_recent or 1) - 1


def last_beyond(session: Session, topic_id: int, spared: int) -> int:
    """The id of the last verdict before that many of the latest that match a query; else 0."""
    query = select(Verdict.id).filter_by(topic_id=topic_id, matched=True).where(_FOUND)
    return session.scalar(query.order_by(Verdict.id.desc()).offset(spared).limit(1)) or 0


def between(
    session: Session, topic_id: int, matched: bool, after: int, last: int, limit: int
) -> Sequence[int]:
    query = select(Verdict.id).filter_by(topic_id=topic_id, matched=matched)
    query = query.where(Verdict.id.between(after + 1, last), _FOUND)
    return session.scalars(query.order_by(Verdict.id).limit(limit)).all()


def expire_texts(session: Session, ids: Sequence[int], before: datetime) -> None:
    """Drop the texts of these verdicts' rejects and copies, unless another topic needs them."""
    rejects = update(Verdict).where(Verdict.id.in_(ids), UNRATED, ~Verdict.relevant)
    connection = session.connection()
    connection.execute(rejects.values(expired=True, stale=False))
    members = Candidate.verdict_id.in_(ids)
    connection.execute(update(Candidate).where(members).values(snippet=""))
    held = select(Document.id).where(Document.id.in_(select(Candidate.document_id).where(members)))
    needed = exists().where(Verdict.document_id == Document.id, ~Verdict.expired)
    unneeded = session.scalars(held.where(Document.stored_at < before, ~needed)).all()
    connection.execute(update(Document).where(Document.id.in_(unneeded)).values(_NO_TEXT))
    connection.execute(delete(Embedding).where(Embedding.document_id.in_(unneeded)))


def drop_old_mails(session: Session, user_id: int, before: datetime) -> None:
    done = Mail.sent_at.is_not(None) | Mail.refused
    session.execute(delete(Mail).where(Mail.user_id == user_id, Mail.created_at < before, done))


def drop_old_turns(session: Session, before: datetime) -> None:
    session.execute(delete(Turn).where(Turn.free_at < before))
