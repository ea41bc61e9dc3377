"""Topics, who reads them, and their searches and runs."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from storage.tables.base import UNIQUE_IDS, Base, Id, part_of
from storage.tables.users import User


class Health(StrEnum):
    """How a source did in a run."""

    ANSWERED = "answered"
    FAILED = "failed"
    UNREACHED = "unreached"
    SPOTTY = "spotty"
    """It failed, as it is known to, and the topic does not depend on it."""


class Topic(Base):
    __tablename__ = "topics"
    __table_args__ = (UniqueConstraint("user_id", "name"), UNIQUE_IDS)

    id: Mapped[Id]
    user_id: Mapped[int] = mapped_column(part_of("users"))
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
    subtopics: Mapped[list[str]] = mapped_column(default=list)
    """Those that the user has added by name. Examples bring more."""
    method: Mapped[str] = mapped_column(default="auto")
    features: Mapped[list[str]] = mapped_column(default=list)
    watch_all: Mapped[bool] = mapped_column(default=False)
    """All of its hits are revisited for updates, not only the starred."""
    retries: Mapped[int] = mapped_column(default=0)
    """How often in a row its run has been put off because no source could be reached."""
    alarmed: Mapped[list[str]] = mapped_column(default=list)
    """The sources that its user was told keep failing."""
    expired_through: Mapped[list[int]] = mapped_column(default=lambda: [0, 0])
    """The last verdicts that were old enough to lose their text: unmatched, then matched."""
    suggested_at: Mapped[datetime | None]
    requested_at: Mapped[datetime | None]
    """When the user asked for a run that has not ended yet."""
    changed_at: Mapped[datetime | None]
    """When the user last changed what it wants, until its documents are judged again."""
    polled_at: Mapped[datetime | None]
    told_at: Mapped[datetime | None]
    """When a digest last showed any of its documents."""

    user: Mapped[User] = relationship(lazy="joined", innerjoin=True)


class Subscription(Base):
    """An invitation to read a topic. It names an address, so it tells nobody who has an account."""

    __tablename__ = "subscriptions"
    __table_args__ = (UniqueConstraint("topic_id", "email"), UNIQUE_IDS)

    id: Mapped[Id]
    topic_id: Mapped[int] = mapped_column(part_of("topics"))
    email: Mapped[str] = mapped_column(index=True)
    user_id: Mapped[int | None] = mapped_column(part_of("users"), index=True)
    """None until it is accepted."""
    after_run_id: Mapped[int] = mapped_column(default=0)
    """Only later runs' hits are mailed."""

    topic: Mapped[Topic] = relationship(lazy="joined", innerjoin=True)


class Advice(StrEnum):
    QUERY = "query"
    EXCLUSION = "exclusion"
    FEED = "feed"
    SUBTOPIC = "subtopic"


class Suggestion(Base):
    """A change to a topic that one step accepts."""

    __tablename__ = "suggestions"
    __table_args__ = (UNIQUE_IDS,)

    id: Mapped[Id]
    topic_id: Mapped[int] = mapped_column(part_of("topics"), index=True)
    kind: Mapped[Advice]
    value: Mapped[str]
    reason: Mapped[str]
    members: Mapped[list[int]] = mapped_column(default=list)
    """Of a subtopic, the verdicts that would start it."""
    dismissed: Mapped[bool] = mapped_column(default=False)
    told: Mapped[bool] = mapped_column(default=False)
    """A digest has had it."""


class Watermark(Base):
    """How far one query to one source has got."""

    __tablename__ = "watermarks"

    topic_id: Mapped[int] = mapped_column(part_of("topics"), primary_key=True)
    search: Mapped[str] = mapped_column(primary_key=True, index=True)
    since: Mapped[datetime]
    """Whatever the source had before this is stored."""
    asked_at: Mapped[datetime | None]
    ahead: Mapped[bool] = mapped_column(default=False)
    """Another topic's identical search has served this one's next scheduled run."""


class Poll(Base):
    """What a feed held when a topic last read it."""

    __tablename__ = "polls"

    topic_id: Mapped[int] = mapped_column(part_of("topics"), primary_key=True)
    feed: Mapped[str] = mapped_column(primary_key=True)
    validators: Mapped[dict[str, str]]
    keys: Mapped[list[str]]


class Run(Base):
    __tablename__ = "runs"
    __table_args__ = (UNIQUE_IDS,)

    id: Mapped[Id]
    topic_id: Mapped[int] = mapped_column(part_of("topics"), index=True)
    started_at: Mapped[datetime]
    finished_at: Mapped[datetime | None]
    stage: Mapped[str] = mapped_column(default="Starting")
    done: Mapped[int] = mapped_column(default=0)
    total: Mapped[int] = mapped_column(default=0)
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
