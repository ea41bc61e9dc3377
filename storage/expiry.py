"""Queries that drop what is old and that nothing needs."""

from datetime import datetime

from sqlalchemy import delete, exists, func, select, update
from sqlalchemy.orm import Session

from storage.tables import Candidate, Document, Embedding, Example, Mail, Run, Turn, Verdict

_NO_TEXT: dict[str, object] = {
    "text": "",
    "spaced": None,
    "emphasis": "",
    "links": [],
    "validators": {},
}


def last_old_verdict(session: Session, topic_id: int, before: datetime, spared: int) -> int:
    """The id of the last one that was found before then and is not among the latest; else 0."""
    newest_first = select(Verdict.id).filter_by(topic_id=topic_id).order_by(Verdict.id.desc())
    beyond = session.scalar(
        newest_first.where(Verdict.matched, Verdict.run_id + 0 > 0).offset(spared).limit(1)
    )
    recent = select(Run.id).where(Run.topic_id == topic_id, Run.started_at >= before)
    first_recent = session.scalar(select(func.min(Verdict.id)).where(Verdict.run_id.in_(recent)))
    return min(beyond or 0, (first_recent or 1) - 1)


def expire_texts(
    session: Session, topic_id: int, after: int, last: int, before: datetime, limit: int
) -> int:
    """Drop the texts of the next verdicts' rejects and copies. Returns the id that it got to."""
    query = select(Verdict.id).where(
        Verdict.topic_id == topic_id, Verdict.id.between(after + 1, last)
    )
    ids = session.scalars(query.order_by(Verdict.id).limit(limit)).all()
    unrated = ~exists().where(Example.verdict_id == Verdict.id)
    rejects = update(Verdict).where(Verdict.id.in_(ids), Verdict.run_id + 0 > 0, unrated)
    connection = session.connection()
    connection.execute(rejects.where(~Verdict.relevant).values(expired=True, stale=False))
    members = Candidate.verdict_id.in_(ids)
    connection.execute(update(Candidate).where(members).values(snippet=""))
    held = select(Document.id).where(Document.id.in_(select(Candidate.document_id).where(members)))
    needed = exists().where(Verdict.document_id == Document.id, ~Verdict.expired)
    unneeded = session.scalars(held.where(Document.stored_at < before, ~needed)).all()
    connection.execute(update(Document).where(Document.id.in_(unneeded)).values(_NO_TEXT))
    connection.execute(delete(Embedding).where(Embedding.document_id.in_(unneeded)))
    return ids[-1] if ids else last


def drop_old_mails(session: Session, user_id: int, before: datetime) -> None:
    done = Mail.sent_at.is_not(None) | Mail.refused
    session.execute(delete(Mail).where(Mail.user_id == user_id, Mail.created_at < before, done))


def drop_old_turns(session: Session, before: datetime) -> None:
    session.execute(delete(Turn).where(Turn.free_at < before))
