"""Decides what a user's next digest says."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from zoneinfo import ZoneInfo

from sqlalchemy.orm import Session

from nightsift.digest import questions
from nightsift.digest.entries import Entry, best_stories, by_subtopic, entries
from nightsift.digest.passage import passage
from nightsift.digest.problems import Alarms, alarms, problems
from storage import examples, readings, runs, subscriptions, suggestions, topics, verdicts
from storage.tables import Delivery, Run, Suggestion, Topic, User

MAX_PROBLEMS = 10


@dataclass(frozen=True)
class Section:
    """One topic's part of a digest."""

    topic: Topic
    subtopics: dict[str, list[Entry]]
    listed: Sequence[int]
    counted: Sequence[int]
    updates: list[Entry]
    own: bool = False
    """The rest is for the topic's owner. A subscriber gets only hits and updates."""
    promoted: Sequence[int] = ()
    near_misses: Sequence[Entry] = ()
    untaught: Sequence[Entry] = ()
    sifted: int = 0
    keyword_alert: bool = False
    problems: Sequence[str] = ()
    alarms: Alarms = field(default_factory=Alarms)
    suggestions: Sequence[Suggestion] = ()
    last_run_id: int = 0

    @property
    def hits(self) -> int:
        return len(self.listed) + len(self.counted)

    @property
    def asked(self) -> list[int]:
        return [entry.id for entry in (*self.near_misses, *self.untaught)]

    @property
    def shown(self) -> bool:
        return bool(self.hits or self.updates or self.promoted or self.asked)

    @property
    def deliveries(self) -> dict[Delivery, Sequence[int]]:
        counted = [*self.counted, *self.promoted]
        return {Delivery.LISTED: self.listed, Delivery.COUNTED: counted, Delivery.ASKED: self.asked}

    def is_worth_a_mail(self, now: datetime) -> bool:
        breaks_silence = self.near_misses and questions.is_silent(self.topic, now)
        news = self.hits or self.updates or self.promoted or self.untaught
        return bool(news or breaks_silence or self.alarms.raised or self.alarms.ended)


@dataclass(frozen=True)
class Digest:
    user: User
    date: date
    sections: list[Section]

    @property
    def hits(self) -> int:
        return sum(section.hits for section in self.sections)

    @property
    def ratable(self) -> list[int]:
        return [key for one in self.sections if one.own for key in (*one.listed, *one.asked)]


def compose(session: Session, user: User, size: int, now: datetime) -> Digest | None:
    """The digest with about `size` stories a topic, or None when there is nothing to say."""
    covered = {
        topic: runs.unreported(session, topic.id) for topic in topics.of_user(session, user.id)
    }
    near = questions.near_misses(session, covered, now)
    sections = [_own(session, topic, size, covered[topic], near[topic], now) for topic in covered]
    for subscription in subscriptions.of_user(session, user.id):
        untold = readings.untold_ids(session, subscription)
        sections.append(_hits(session, user, subscription.topic, size, untold))
    if not any(section.is_worth_a_mail(now) for section in sections):
        return None
    return Digest(user, now.astimezone(ZoneInfo(user.timezone)).date(), sections)


def _hits(
    session: Session, reader: User, topic: Topic, size: int, pending: Sequence[int]
) -> Section:
    stories = best_stories(session, topic, pending, size)
    listed = [entry.id for story in stories for entry in (story, *story.rewrites)]
    news = readings.news(session, reader.id, topic.id, size)
    updated = entries(session, topic, list(news))
    updates = [replace(entry, passage=passage(news[entry.id], [])) for entry in updated]
    counted = sorted(set(pending).difference(listed))
    return Section(topic, by_subtopic(stories), listed, counted, updates)


def _own(
    session: Session,
    topic: Topic,
    size: int,
    covered: Sequence[Run],
    near: list[int],
    now: datetime,
) -> Section:
    offered = suggestions.open_of(session, topic.id)
    pending = verdicts.hit_ids(session, topic.id, Delivery.PENDING)
    relevant_examples, _ = examples.counts(session, topic.id)
    return replace(
        _hits(session, topic.user, topic, size, pending),
        own=True,
        promoted=verdicts.hit_ids(session, topic.id, Delivery.PROMOTED),
        near_misses=entries(session, topic, near),
        untaught=entries(session, topic, questions.untaught(session, topic, covered)[:size]),
        sifted=sum(run.new for run in covered),
        keyword_alert=not relevant_examples,
        problems=problems(covered, ZoneInfo(topic.user.timezone), min(size, MAX_PROBLEMS)),
        alarms=alarms(session, topic, now),
        suggestions=[one for one in offered[:1] if not one.told and size],
        last_run_id=max((run.id for run in covered), default=0),
    )
