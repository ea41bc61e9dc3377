"""What readers do with hits, and the hits that are revisited for them."""

from datetime import datetime

from sqlalchemy import Index, text
from sqlalchemy.orm import Mapped, mapped_column

from storage.tables.base import Base, part_of

_NEWS = text("news IS NOT NULL")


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
