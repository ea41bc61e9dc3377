"""The user's word on a verdict."""

from typing import Any

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from storage.tables.base import UNIQUE_IDS, Base, Id, part_of
from storage.tables.documents import Document
from storage.tables.verdicts import Verdict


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
