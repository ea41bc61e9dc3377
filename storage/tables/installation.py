"""What belongs to the whole installation."""

from datetime import date, datetime

from sqlalchemy.orm import Mapped, mapped_column

from storage.tables.base import Base


class Fact(Base):
    """Something that all of its processes must agree on."""

    __tablename__ = "facts"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class Lease(Base):
    """A piece of work that one process has claimed."""

    __tablename__ = "leases"

    name: Mapped[str] = mapped_column(primary_key=True)
    holder: Mapped[str]
    until: Mapped[datetime]


class Turn(Base):
    """When a site may next be asked, by any process."""

    __tablename__ = "turns"

    site: Mapped[str] = mapped_column(primary_key=True)
    holder: Mapped[str]
    free_at: Mapped[datetime] = mapped_column(index=True)


class Quota(Base):
    """The pages that a source with a daily quota has served on the last day it was asked."""

    __tablename__ = "quotas"

    source: Mapped[str] = mapped_column(primary_key=True)
    day: Mapped[date]
    pages: Mapped[int]
