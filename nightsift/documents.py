"""The crawler's documents as stored ones."""

from datetime import datetime

from crawler import documents
from storage.tables import Document


def to_row(
    document: documents.Document,
    now: datetime,
    *,
    topic_id: int | None = None,
    shared_key: str | None = None,
    unread: str | None = None,
) -> Document:
    return Document(
        topic_id=topic_id,
        shared_key=shared_key,
        url=document.url,
        canonical=document.canonical,
        title=document.title,
        text=document.text,
        published=document.published,
        unread=unread,
        stored_at=now,
    )
