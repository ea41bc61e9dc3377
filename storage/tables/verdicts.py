"""What a topic has seen, and what it and its readers make of that."""

from datetime import date, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    ForeignKey,
    Index,
    UniqueConstraint,
    text,
)
from sqlalchemy.orm import Mapped, mapped_column, relationship

from storage.tables.base import UNIQUE_IDS, Base, Batched, Id, PathList, part_of
from storage.tables.documents import Document

_NEWS = text("news IS NOT NULL")
_FILTERS = ("id", "document_id", "published", "subtopics")


class Delivery(StrEnum):
    """Where a verdict stands with the digest. Only pending hits are listed in one."""

    PENDING = "pending"
    LISTED = "listed"
    COUNTED = "counted"
    PROMOTED = "promoted"
    """An earlier reject that has become a hit. The next digest counts it."""
    ASKED = "asked"
    """A digest showed it, as a reject, for a rating."""
    KNOWN = "known"
    """The user brought or rated the document before any digest had it."""


class Verdict(Batched, Base):
    """A topic's decision on a group of duplicates, which its fullest document stands for."""

    __tablename__ = "verdicts"
    __table_args__ = (
        Index(None, "topic_id", "id"),
        Index(None, "topic_id", "matched", "id"),
        Index(None, "topic_id", "stale", "id"),
        Index(None, "topic_id", "relevant", "delivery"),
        # These three hold all that a collection is counted, filtered and sorted by.
        Index("ix_verdicts_tree", "topic_id", "relevant", "subtopics", "run_id"),
        Index("ix_verdicts_newest", "topic_id", "relevant", "run_id", "score", *_FILTERS),
        Index("ix_verdicts_best", "topic_id", "relevant", "score", "run_id", *_FILTERS),
        UNIQUE_IDS,
    )

    id: Mapped[Id]
    topic_id: Mapped[int] = mapped_column(part_of("topics"))
    document_id: Mapped[int] = mapped_column(ForeignKey("documents.id"), index=True)
    run_id: Mapped[int | None] = mapped_column(ForeignKey("runs.id"), index=True)
    """The run that found it; None for an example that the user brought."""
    signature: Mapped[bytes]
    published: Mapped[date | None]
    """The document's date or, failing that, its source's."""
    matched: Mapped[bool]
    """It fits one of the topic's queries."""
    query: Mapped[str | None]
    """The query that found it; None for a feed."""
    judged: Mapped[bool] = mapped_column(default=False)
    """Its present document has had a verdict."""
    stale: Mapped[bool] = mapped_column(default=True)
    """It waits to be judged, or judged again."""
    relevant: Mapped[bool] = mapped_column(default=False)
    score: Mapped[float] = mapped_column(default=0.0)
    subtopics: Mapped[list[str]] = mapped_column(PathList, default=list)
    subtopic_scores: Mapped[dict[str, float]] = mapped_column(JSON, default=dict)
    reasons: Mapped[list[str]] = mapped_column(default=list)
    keywords: Mapped[list[str]] = mapped_column(default=list)
    doubt: Mapped[str | None]
    """Why a digest might ask about this reject."""
    rewrite_of: Mapped[int | None]
    """A better hit that tells the same story. It matters only while both are pending."""
    delivery: Mapped[Delivery]
    told_at: Mapped[datetime | None]
    """When its owner's digest had it."""
    expired: Mapped[bool] = mapped_column(default=False)
    """An old reject, kept only so that it never returns as new."""

    document: Mapped[Document] = relationship(lazy="joined", innerjoin=True)


class Mark(Base):
    """The index for finding duplicates: a row for each mark of each fingerprint."""

    __tablename__ = "marks"
    __table_args__ = ({"sqlite_with_rowid": False},)

    topic_id: Mapped[int] = mapped_column(part_of("topics"), primary_key=True)
    mark: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    verdict_id: Mapped[int] = mapped_column(part_of("verdicts"), primary_key=True, index=True)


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


class Example(Base):
    """The user's word on a verdict, whether they brought its document or rated it."""

    __tablename__ = "examples"
    __table_args__ = (UNIQUE_IDS,)

    id: Mapped[Id]
    topic_id: Mapped[int] = mapped_column(part_of("topics"), index=True)
    verdict_id: Mapped[int] = mapped_column(part_of("verdicts"), unique=True)
    origin: Mapped[str]
    relevant: Mapped[bool]
    subtopics: Mapped[list[str]]
    rated: Mapped[bool]
    incomplete: Mapped[bool] = mapped_column(default=False)
    """Its text is still to be fetched."""
    before: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    """The verdict's fields as they stood when it was rated."""

    own_document_id: Mapped[int | None] = mapped_column(ForeignKey("documents.id"), index=True)

    verdict: Mapped[Verdict] = relationship(lazy="joined", innerjoin=True)
    own_document: Mapped[Document | None] = relationship(lazy="joined")
    """The user's fuller copy of a document that a run has found. Subscribers never see it."""

    @property
    def document(self) -> Document:
        return self.own_document or self.verdict.document


class Reading(Base):
    """What one reader has done with a verdict."""

    __tablename__ = "readings"
    __table_args__ = (
        Index(None, "user_id", "starred"),
        Index("ix_readings_news", "user_id", sqlite_where=_NEWS, postgresql_where=_NEWS),
        {"sqlite_with_rowid": False},
    )

    verdict_id: Mapped[int] = mapped_column(part_of("verdicts"), primary_key=True)
    user_id: Mapped[int] = mapped_column(part_of("users"), primary_key=True)
    read: Mapped[bool] = mapped_column(default=False)
    starred: Mapped[bool] = mapped_column(default=False)
    told: Mapped[bool] = mapped_column(default=False)
    """A subscriber's digest has had it. The owner's is in `Verdict.delivery`."""
    news: Mapped[str | None]
    """A passage that was added to the page, until the reader's digest has had it."""


class Watch(Base):
    """A hit whose page is revisited."""

    __tablename__ = "watches"

    verdict_id: Mapped[int] = mapped_column(part_of("verdicts"), primary_key=True)
    due_at: Mapped[datetime]
    days: Mapped[int]
    """Since the visit before."""
    validators: Mapped[dict[str, str]]
    added: Mapped[str]
    """The passages that have been found new since the hit's document was stored."""
