"""Queries on embeddings."""

from collections.abc import Mapping, Sequence

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from storage.database import rows_among
from storage.tables import Embedding


def of_documents(session: Session, ids: Sequence[int], encoder: str) -> dict[int, bytes]:
    query = select(Embedding.document_id, Embedding.vector).filter_by(encoder=encoder)
    return dict(rows_among(session, query, Embedding.document_id, ids))


def store(session: Session, vectors: Mapping[int, bytes], encoder: str) -> None:
    """Another encoder's embeddings of these documents give way."""
    session.execute(delete(Embedding).where(Embedding.document_id.in_(vectors)))
    rows = [{"document_id": key, "encoder": encoder, "vector": v} for key, v in vectors.items()]
    session.execute(insert(Embedding), rows)
