"""The addresses that a topic has seen, and what returned them."""

from datetime import date, datetime

from sqlalchemy import BigInteger, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from storage.tables.base import UNIQUE_IDS, Base, Id, part_of
from storage.tables.documents import Document


class Candidate(Base):
    """An address that a topic has seen. Reading gives it a document, and merging a verdict."""

    __tablename__ = "candidates"
    __table_args__ = (
        UniqueConstraint("topic_id", "key"),
        Index(None, "verdict_id", "topic_id"),
        Index(None, "topic_id", "retry_at"),
        UNIQUE_IDS,
    )

    id: Mapped[Id]
    topic_id: Mapped[int] = mapped_column(part_of("topics"))
    run_id: Mapped[int | None] = mapped_column(part_of("runs"), index=True)
    """None for a feed's item that waits for the topic's next run."""
    rank: Mapped[int]
    """Its best place among the results of any search."""
    key: Mapped[str]
    url: Mapped[str]
    title: Mapped[str]
    snippet: Mapped[str]
    published: Mapped[date | None]
    authors: Mapped[list[str]] = mapped_column(default=list)
    identifiers: Mapped[list[str]] = mapped_column(default=list)
    guid: Mapped[str | None]
    query: Mapped[str | None]
    complete: Mapped[bool]
    matched: Mapped[bool]
    tries: Mapped[int] = mapped_column(default=0)
    retry_at: Mapped[datetime | None]
    document_id: Mapped[int | None] = mapped_column(ForeignKey("documents.id"), index=True)
    verdict_id: Mapped[int | None] = mapped_column(part_of("verdicts"))

    document: Mapped[Document | None] = relationship(lazy="joined")


class Find(Base):
    """A search or a feed that has returned a candidate."""

    __tablename__ = "finds"
    __table_args__ = ({"sqlite_with_rowid": False},)

    candidate_id: Mapped[int] = mapped_column(part_of("candidates"), primary_key=True)
    search_id: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    """`storage.finds.search_id` of the source and the query, which are too long to repeat."""
