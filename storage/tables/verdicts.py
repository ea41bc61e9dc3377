"""A topic's groups of duplicates, and its decision on each."""

from datetime import date, datetime
from enum import StrEnum

from sqlalchemy import JSON, BigInteger, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from storage.tables.base import UNIQUE_IDS, Base, Batched, Id, PathList, part_of
from storage.tables.documents import Document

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
