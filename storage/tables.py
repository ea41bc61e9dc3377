"""The schema. A change here needs a migration in `alembic/versions`."""

from datetime import UTC, date, datetime
from enum import StrEnum
from typing import Annotated, ClassVar

from sqlalchemy import (
    JSON,
    BigInteger,
    DateTime,
    Dialect,
    Enum,
    ForeignKey,
    Index,
    MetaData,
    Text,
    TypeDecorator,
    UniqueConstraint,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship


class UtcDateTime(TypeDecorator[datetime]):
    """Aware times in and out. SQLite would drop the zone."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=value.tzinfo or UTC).astimezone(UTC)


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


class Health(StrEnum):
    """How a source did in a run."""

    ANSWERED = "answered"
    FAILED = "failed"
    SPOTTY = "spotty"
    """It failed, as it is known to, and the topic does not depend on it."""


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        str: Text,
        datetime: UtcDateTime,
        list[str]: JSON,
        dict[str, str]: JSON,
        dict[str, list[str]]: JSON,
        Delivery: Enum(Delivery, native_enum=False, length=16),
    }


Id = Annotated[int, mapped_column(primary_key=True)]
# SQLite would give a deleted row's id to the next row, while a run may still be writing under it.
_UNIQUE_IDS = {"sqlite_autoincrement": True}


def _part_of(table: str) -> ForeignKey:
    return ForeignKey(f"{table}.id", ondelete="CASCADE")


class User(Base):
    __tablename__ = "users"
    __table_args__ = (_UNIQUE_IDS,)

    id: Mapped[Id]
    email: Mapped[str] = mapped_column(unique=True)
    timezone: Mapped[str]


class Topic(Base):
    __tablename__ = "topics"
    __table_args__ = (UniqueConstraint("user_id", "name"), _UNIQUE_IDS)

    id: Mapped[Id]
    user_id: Mapped[int] = mapped_column(_part_of("users"))
    name: Mapped[str]
    queries: Mapped[list[str]]
    sources: Mapped[list[str]]
    """With no feeds either, an empty list means whichever sources are available at each run."""
    feeds: Mapped[list[str]]
    languages: Mapped[list[str]] = mapped_column(default=list)
    schedule: Mapped[str]
    due_at: Mapped[datetime | None] = mapped_column(index=True)
    """None while the topic is paused."""
    strictness: Mapped[str] = mapped_column(default="balanced")
    rules: Mapped[dict[str, list[str]]] = mapped_column(default=dict)
    polled_at: Mapped[datetime | None]
    told_at: Mapped[datetime | None]
    """When a digest last showed any of its documents."""

    user: Mapped[User] = relationship(lazy="joined", innerjoin=True)


class Watermark(Base):
    """How far one query to one source has got."""

    __tablename__ = "watermarks"

    topic_id: Mapped[int] = mapped_column(_part_of("topics"), primary_key=True)
    search: Mapped[str] = mapped_column(primary_key=True)
    since: Mapped[datetime]
    """Whatever the source had before this is stored."""
    asked_at: Mapped[datetime | None]


class Poll(Base):
    """What a feed held when a topic last read it."""

    __tablename__ = "polls"

    topic_id: Mapped[int] = mapped_column(_part_of("topics"), primary_key=True)
    feed: Mapped[str] = mapped_column(primary_key=True)
    validators: Mapped[dict[str, str]]
    keys: Mapped[list[str]]


class Quota(Base):
    """The pages that a source with a daily quota has served on the last day it was asked."""

    __tablename__ = "quotas"

    source: Mapped[str] = mapped_column(primary_key=True)
    day: Mapped[date]
    pages: Mapped[int]


class Run(Base):
    __tablename__ = "runs"
    __table_args__ = (_UNIQUE_IDS,)

    id: Mapped[Id]
    topic_id: Mapped[int] = mapped_column(_part_of("topics"), index=True)
    started_at: Mapped[datetime]
    finished_at: Mapped[datetime | None]
    found: Mapped[int] = mapped_column(default=0)
    new: Mapped[int] = mapped_column(default=0)
    unread: Mapped[int] = mapped_column(default=0)
    duplicates: Mapped[int] = mapped_column(default=0)
    relevant: Mapped[int] = mapped_column(default=0)
    errors: Mapped[list[str]] = mapped_column(default=list)
    notes: Mapped[list[str]] = mapped_column(default=list)
    health: Mapped[dict[str, str]] = mapped_column(default=dict)
    """For each source and feed."""
    reported: Mapped[bool] = mapped_column(default=False)
    """A digest has covered it."""


class Document(Base):
    """One immutable version of a text. It is either a topic's own or shared under its address."""

    __tablename__ = "documents"
    __table_args__ = (_UNIQUE_IDS,)

    id: Mapped[Id]
    topic_id: Mapped[int | None] = mapped_column(_part_of("topics"), index=True)
    shared_key: Mapped[str | None] = mapped_column(index=True)
    url: Mapped[str | None]
    canonical: Mapped[str | None]
    title: Mapped[str]
    text: Mapped[str]
    emphasis: Mapped[str]
    published: Mapped[date | None]
    authors: Mapped[list[str]] = mapped_column(default=list)
    language: Mapped[str | None]
    identifiers: Mapped[list[str]] = mapped_column(default=list)
    links: Mapped[list[str]] = mapped_column(default=list, deferred=True)
    unread: Mapped[str | None]
    """Why the page could not be read, where the text is only a source's snippet."""
    validators: Mapped[dict[str, str]] = mapped_column(default=dict)
    stored_at: Mapped[datetime]
    """Of a shared page, when its site last said that this is its text."""


class Embedding(Base):
    """What the latest encoder made of a document."""

    __tablename__ = "embeddings"

    document_id: Mapped[int] = mapped_column(_part_of("documents"), primary_key=True)
    encoder: Mapped[str]
    vector: Mapped[bytes]
    """Little-endian half-precision floats."""


class Verdict(Base):
    """A topic's decision on a group of duplicates, which its fullest document stands for."""

    __tablename__ = "verdicts"
    __table_args__ = (
        Index(None, "topic_id", "id"),
        Index(None, "topic_id", "stale", "id"),
        Index(None, "topic_id", "relevant", "delivery"),
        _UNIQUE_IDS,
    )

    id: Mapped[Id]
    topic_id: Mapped[int] = mapped_column(_part_of("topics"))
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
    subtopics: Mapped[list[str]] = mapped_column(default=list)
    reasons: Mapped[list[str]] = mapped_column(default=list)
    keywords: Mapped[list[str]] = mapped_column(default=list)
    doubt: Mapped[str | None]
    """Why a digest might ask about this reject."""
    rewrite_of: Mapped[int | None]
    """A better hit that tells the same story. It matters only while both are pending."""
    delivery: Mapped[Delivery]

    document: Mapped[Document] = relationship(lazy="joined", innerjoin=True)


class Mark(Base):
    """The index for finding duplicates: a row for each mark of each fingerprint."""

    __tablename__ = "marks"
    __table_args__ = ({"sqlite_with_rowid": False},)

    topic_id: Mapped[int] = mapped_column(_part_of("topics"), primary_key=True)
    mark: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    verdict_id: Mapped[int] = mapped_column(_part_of("verdicts"), primary_key=True, index=True)


class Candidate(Base):
    """An address that a topic has seen. Reading gives it a document, and merging a verdict."""

    __tablename__ = "candidates"
    __table_args__ = (
        UniqueConstraint("topic_id", "key"),
        Index(None, "verdict_id", "topic_id"),
        Index(None, "topic_id", "retry_at"),
        _UNIQUE_IDS,
    )

    id: Mapped[Id]
    topic_id: Mapped[int] = mapped_column(_part_of("topics"))
    run_id: Mapped[int | None] = mapped_column(_part_of("runs"), index=True)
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
    query: Mapped[str | None]
    complete: Mapped[bool]
    matched: Mapped[bool]
    tries: Mapped[int] = mapped_column(default=0)
    retry_at: Mapped[datetime | None]
    document_id: Mapped[int | None] = mapped_column(ForeignKey("documents.id"), index=True)
    verdict_id: Mapped[int | None] = mapped_column(_part_of("verdicts"))

    document: Mapped[Document | None] = relationship(lazy="joined")


class Example(Base):
    """The user's word on a verdict, whether they brought its document or rated it."""

    __tablename__ = "examples"
    __table_args__ = (_UNIQUE_IDS,)

    id: Mapped[Id]
    verdict_id: Mapped[int] = mapped_column(_part_of("verdicts"), unique=True)
    origin: Mapped[str]
    relevant: Mapped[bool]
    subtopics: Mapped[list[str]]
    rated: Mapped[bool]

    verdict: Mapped[Verdict] = relationship(lazy="joined", innerjoin=True)


class Mail(Base):
    """A digest, stored whole before any attempt to send it."""

    __tablename__ = "outbox"
    __table_args__ = (_UNIQUE_IDS,)

    id: Mapped[Id]
    user_id: Mapped[int] = mapped_column(_part_of("users"), index=True)
    message: Mapped[bytes]
    created_at: Mapped[datetime]
    tried_at: Mapped[datetime | None]
    sent_at: Mapped[datetime | None] = mapped_column(index=True)
    error: Mapped[str | None]

    user: Mapped[User] = relationship(lazy="joined", innerjoin=True)
