"""Texts, and what is derived from a text alone."""

from datetime import date, datetime

from sqlalchemy.orm import Mapped, mapped_column

from storage.tables.base import UNIQUE_IDS, Base, Batched, Id, part_of


class Document(Batched, Base):
    """One immutable version of a text. It is either a topic's own or shared under its address."""

    __tablename__ = "documents"
    __table_args__ = (UNIQUE_IDS,)

    id: Mapped[Id]
    topic_id: Mapped[int | None] = mapped_column(part_of("topics"), index=True)
    shared_key: Mapped[str | None] = mapped_column(index=True)
    url: Mapped[str | None]
    site: Mapped[str | None] = mapped_column(index=True)
    canonical: Mapped[str | None]
    title: Mapped[str]
    text: Mapped[str]
    spaced: Mapped[str | None] = mapped_column(deferred=True)
    """In a script without spaces, the title and text as the full-text index needs them."""
    emphasis: Mapped[str]
    published: Mapped[date | None]
    year: Mapped[int | None]
    authors: Mapped[list[str]] = mapped_column(default=list)
    language: Mapped[str | None]
    identifiers: Mapped[list[str]] = mapped_column(default=list)
    links: Mapped[list[str]] = mapped_column(default=list)
    feed: Mapped[str | None]
    """The feed that the page names for its site."""
    unread: Mapped[str | None]
    """Why the page could not be read, where the text is only a source's snippet."""
    validators: Mapped[dict[str, str]] = mapped_column(default=dict)
    stored_at: Mapped[datetime]
    """Of a shared page, when its site last said that this is its text."""


class Embedding(Base):
    """What the latest encoder made of a document."""

    __tablename__ = "embeddings"

    document_id: Mapped[int] = mapped_column(part_of("documents"), primary_key=True)
    encoder: Mapped[str]
    vector: Mapped[bytes]
    """Little-endian half-precision floats."""
