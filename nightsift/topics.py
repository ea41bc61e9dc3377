"""Adding, changing and choosing topics."""

from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from sqlalchemy.orm import Session

from nightsift.errors import UsageError
from nightsift.users import find_user
from scheduler import ScheduleError, next_due
from storage import topics
from storage.tables import Topic, User

if TYPE_CHECKING:
    from nightsift.definitions import Definition

MAX_TOPICS = 200


def add_topic(session: Session, user: User, definition: "Definition", now: datetime) -> Topic:
    session.add(topic := draft_topic(session, user, definition, now))
    session.flush()
    return topic


def draft_topic(session: Session, user: User, definition: "Definition", now: datetime) -> Topic:
    """Checked, but not stored."""
    if len(topics.of_user(session, user.id)) >= MAX_TOPICS:
        raise UsageError(f"A user can have {MAX_TOPICS} topics; remove or merge some.")
    topic = Topic(user=user, due_at=now, suggested_at=now)
    redefine(session, topic, definition, now)
    return topic


def redefine(session: Session, topic: Topic, definition: "Definition", now: datetime) -> None:
    """Give a topic a definition that `definitions.checked` has passed."""
    namesakes = _named(topics.of_user(session, topic.user.id), definition.name)
    if any(other is not topic for other in namesakes):
        raise UsageError(
            f"{topic.user.email} already has a topic {definition.name!r}; "
            "choose another name, or change that one (`nightsift topic edit`)."
        )
    if definition.schedule != topic.schedule:
        try:
            due_at = next_due(definition.schedule, topic.user.timezone, now)
        except ScheduleError as error:
            raise UsageError(str(error)) from error
        topic.schedule, topic.due_at = definition.schedule, topic.due_at and due_at
        topic.retries = 0
    criteria = {
        "queries": definition.queries,
        "languages": list(definition.languages),
        "strictness": str(definition.strictness),
        "rules": {str(rule): list(typed) for rule, typed in definition.rules.items()},
        "method": str(definition.method),
        "features": list(map(str, definition.features)),
    }
    for name, value in criteria.items():
        if topic.id and getattr(topic, name) != value:
            judge_again(topic, now)
        setattr(topic, name, value)
    topic.name, topic.watch_all = definition.name, definition.watch_all
    topic.sources, topic.feeds = definition.sources, definition.feeds


def judge_again(topic: Topic, now: datetime) -> None:
    """After a change to what the topic wants, have the daemon or a run go over what is recent."""
    topic.changed_at = now


def request_run(topic: Topic, now: datetime) -> None:
    topic.requested_at = topic.requested_at or now


def pause(topic: Topic) -> None:
    topic.due_at, topic.retries = None, 0


def resume(topic: Topic, now: datetime) -> None:
    topic.due_at = topic.due_at or next_due(topic.schedule, topic.user.timezone, now)


def list_topics(session: Session, email: str | None) -> Sequence[Topic]:
    return topics.of_user(session, find_user(session, email).id if email else None)


def find_topics(session: Session, name: str, email: str | None) -> list[Topic]:
    """The topics of that name: one user's, or with no user named, everyone's."""
    found = _named(list_topics(session, email), name)
    if not found:
        raise UsageError(f"There is no topic {name!r}; `nightsift topic list` shows the names.")
    return found


def find_topic(session: Session, name: str, email: str | None) -> Topic:
    found = find_topics(session, name, email)
    if len(found) > 1:
        raise UsageError(f"Several users have a topic {name!r}; say whose with --user EMAIL.")
    return found[0]


def _named(among: Sequence[Topic], name: str) -> list[Topic]:
    return [topic for topic in among if topic.name.casefold() == " ".join(name.split()).casefold()]
