"""Queries on documents."""

from collections.abc import Sequence

from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from storage.tables import Candidate, Document, Example, Verdict

_POINTERS = (Verdict.document_id, Candidate.document_id, Example.own_document_id)
UNUSED = [~exists().where(pointer == Document.id) for pointer in _POINTERS]


def shared(session: Session, keys: Sequence[str]) -> dict[str | None, Document]:
    """The newest version of each of these pages that any topic has fetched."""
    query = select(Document).where(Document.shared_key.in_(keys), Document.text != "")
    return {page.shared_key: page for page in session.scalars(query.order_by(Document.id))}


def remove_unused(session: Session, topic_id: int) -> None:
    """Delete a topic's own texts that nothing points to."""
    session.execute(delete(Document).where(Document.topic_id == topic_id, *UNUSED))
