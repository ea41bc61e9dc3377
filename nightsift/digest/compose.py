"""Decides what a user's next digest says."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from zoneinfo import ZoneInfo

from sqlalchemy.orm import Session

from nightsift.digest import questions
from nightsift.digest.entries import Entry, best_stories, by_subtopic, entries
from nightsift.digest.problems import FAILURES_WORTH_A_MAIL, has_begun_failing, problems
from storage import examples, runs, topics, users, verdicts
from storage.tables import Delivery, Run, Topic, User


@dataclass(frozen=True)
class Section:
    """One topic's part of a digest."""

    topic: Topic
    handle: str
    """How the command line names the topic."""
    subtopics: dict[str, list[Entry]]
    listed: Sequence[int]
    counted: Sequence[int]
    promoted: Sequence[int]
    near_misses: list[Entry]
    untaught: list[Entry]
    sifted: int
    keyword_alert: bool
    problems: list[str]
    alarm: bool
    last_run_id: int

    @property
    def hits(self) -> int:
        return len(self.listed) + len(self.counted)

    @property
    def asked(self) -> list[int]:
        return [entry.id for entry in self.near_misses + self.untaught]

    @property
    def shown(self) -> bool:
        return bool(self.hits or self.promoted or self.asked)

    @property
    def deliveries(self) -> dict[Delivery, Sequence[int]]:
        counted = [*self.counted, *self.promoted]
        return {Delivery.LISTED: self.listed, Delivery.COUNTED: counted, Delivery.ASKED: self.asked}

    def is_worth_a_mail(self, now: datetime) -> bool:
        breaks_silence = self.near_misses and questions.is_silent(self.topic, now)
        return bool(self.hits or self.promoted or self.untaught or breaks_silence or self.alarm)


@dataclass(frozen=True)
class Digest:
    user: User
    date: date
    sections: list[Section]

    @property
    def hits(self) -> int:
        return sum(section.hits for section in self.sections)


def compose(session: Session, user: User, now: datetime) -> Digest | None:
    """The digest, or None when there is nothing to say."""
    covered = {
        topic: runs.unreported(session, topic.id) for topic in topics.of_user(session, user.id)
    }
    near = questions.near_misses(session, covered, now)
    sections = [_section(session, topic, covered[topic], near[topic]) for topic in covered]
    if not any(section.is_worth_a_mail(now) for section in sections):
        return None
    return Digest(user, now.astimezone(ZoneInfo(user.timezone)).date(), sections)


def _section(session: Session, topic: Topic, covered: Sequence[Run], near: list[int]) -> Section:
    pending = verdicts.hit_ids(session, topic.id, Delivery.PENDING)
    stories = best_stories(session, topic, pending)
    listed = [entry.id for story in stories for entry in (story, *story.rewrites)]
    owner = ["--user", topic.user.email] if users.count(session) > 1 else []
    return Section(
        topic=topic,
        handle=shlex.join([topic.name, *owner]),
        subtopics=by_subtopic(stories),
        listed=listed,
        counted=sorted(set(pending).difference(listed)),
        promoted=verdicts.hit_ids(session, topic.id, Delivery.PROMOTED),
        near_misses=entries(session, topic, near),
        untaught=entries(session, topic, questions.untaught(session, topic, covered)),
        sifted=sum(run.new for run in covered),
        keyword_alert=not examples.count(session, topic.id, relevant=True),
        problems=problems(covered, ZoneInfo(topic.user.timezone)),
        alarm=has_begun_failing(runs.latest(session, topic.id, FAILURES_WORTH_A_MAIL + 1)),
        last_run_id=max((run.id for run in covered), default=0),
    )
