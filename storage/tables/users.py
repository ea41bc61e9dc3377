"""Users, how they prove who they are, and their mail."""

from datetime import datetime
from enum import StrEnum
from secrets import randbelow

from sqlalchemy.orm import Mapped, mapped_column, relationship

from storage.tables.base import UNIQUE_IDS, Base, Id, part_of


class Cadence(StrEnum):
    DAILY = "daily"
    WEEKLY = "weekly"
    NEVER = "never"


class Proof(StrEnum):
    LINK = "link"
    SESSION = "session"
    TOKEN = "token"


class User(Base):
    __tablename__ = "users"
    __table_args__ = (UNIQUE_IDS,)

    id: Mapped[Id]
    email: Mapped[str] = mapped_column(unique=True)
    timezone: Mapped[str]
    admin: Mapped[bool] = mapped_column(default=False)
    signed_in_at: Mapped[datetime | None]
    cadence: Mapped[Cadence] = mapped_column(default=Cadence.DAILY)
    digest_hour: Mapped[int | None]
    """None sends a daily digest as soon as the runs have ended."""
    digest_weekday: Mapped[int] = mapped_column(default=1)
    """Monday is 1."""
    digest_size: Mapped[int] = mapped_column(default=20)
    digest_due_at: Mapped[datetime | None] = mapped_column(index=True)
    feed_version: Mapped[int] = mapped_column(default=lambda: randbelow(10**9))
    """Part of each private feed's address, so that changing it revokes them all."""


class Credential(Base):
    """A secret that stands for a user. Only its hash is kept."""

    __tablename__ = "credentials"
    __table_args__ = (UNIQUE_IDS,)

    id: Mapped[Id]
    user_id: Mapped[int | None] = mapped_column(part_of("users"), index=True)
    """None for the link that makes the first user."""
    proof: Mapped[Proof]
    digest: Mapped[str] = mapped_column(unique=True)
    label: Mapped[str]
    created_at: Mapped[datetime]
    expires_at: Mapped[datetime | None]

    user: Mapped[User | None] = relationship(lazy="joined")


class Mail(Base):
    """A digest, stored whole before any attempt to send it."""

    __tablename__ = "outbox"
    __table_args__ = (UNIQUE_IDS,)

    id: Mapped[Id]
    user_id: Mapped[int] = mapped_column(part_of("users"), index=True)
    key: Mapped[str] = mapped_column(unique=True)
    """What the links in it call it."""
    subject: Mapped[str]
    shown: Mapped[list[int]]
    """The verdicts in it that its reader may rate, in its order."""
    message: Mapped[bytes] = mapped_column(deferred=True)
    created_at: Mapped[datetime]
    tried_at: Mapped[datetime | None]
    sent_at: Mapped[datetime | None] = mapped_column(index=True)
    error: Mapped[str | None]
    refused: Mapped[bool] = mapped_column(default=False)
    """The server has refused it for good, so it is not tried again."""

    user: Mapped[User] = relationship(lazy="joined", innerjoin=True)
