"""Decides what a user's next digest says."""

import shlex
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from zoneinfo import ZoneInfo

from sqlalchemy.orm import Session

from crawler.query import Term, leaves, parse
from nightsift.digest.passage import Piece, passage
from nightsift.hits import Hit, as_hits
from nightsift.wording import day
from storage import examples, runs, topics, users, verdicts
from storage.tables import Run, Topic, User

LISTED_PER_TOPIC = 20
# "And 2 more" would save less room than it costs the reader.
_SPARE_ROOM = 2
# A failure alone is worth a mail only once it has lasted this many runs.
FAILURES_WORTH_A_MAIL = 3


@dataclass(frozen=True)
class Entry:
    hit: Hit
    passage: list[Piece]


@dataclass(frozen=True)
class Section:
    """One topic's part of a digest."""

    topic: Topic
    handle: str
    """How the command line names the topic."""
    subtopics: dict[str, list[Entry]]
    """Subtopics and their entries, both best first. Those with none are last, under ''."""
    listed: Sequence[int]
    counted: Sequence[int]
    sifted: int
    keyword_alert: bool
    problems: list[str]
    alarm: bool
    last_run_id: int

    @property
    def hits(self) -> int:
        return len(self.listed) + len(self.counted)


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
    zone = ZoneInfo(user.timezone)
    sections = [_section(session, topic, zone) for topic in topics.of_user(session, user.id)]
    if not any(section.hits or section.alarm for section in sections):
        return None
    return Digest(user, now.astimezone(zone).date(), sections)


def _section(session: Session, topic: Topic, zone: ZoneInfo) -> Section:
    pending = verdicts.pending_ids(session, topic.id)
    room = len(pending) if len(pending) <= LISTED_PER_TOPIC + _SPARE_ROOM else LISTED_PER_TOPIC
    covered = runs.unreported(session, topic.id)
    owner = ["--user", topic.user.email] if users.count(session) > 1 else []
    return Section(
        topic=topic,
        handle=shlex.join([topic.name, *owner]),
        subtopics=_by_subtopic(_entries(session, topic, pending[:room])),
        listed=pending[:room],
        counted=pending[room:],
        sifted=sum(run.new for run in covered),
        keyword_alert=not examples.count(session, topic.id, relevant=True),
        problems=_problems(covered, zone),
        alarm=_has_begun_failing(runs.latest(session, topic.id, FAILURES_WORTH_A_MAIL + 1)),
        last_run_id=max((run.id for run in covered), default=0),
    )


def _entries(session: Session, topic: Topic, ids: Sequence[int]) -> list[Entry]:
    found = sorted(verdicts.by_ids(session, ids), key=lambda verdict: ids.index(verdict.id))
    asked = [
        leaf.words
        for typed in topic.queries
        for leaf in leaves(parse(typed))
        if isinstance(leaf, Term)
    ]
    return [
        Entry(hit, passage(verdict.document.text, asked + verdict.keywords))
        for verdict, hit in zip(found, as_hits(session, found), strict=True)
    ]


def _by_subtopic(entries: list[Entry]) -> dict[str, list[Entry]]:
    grouped = defaultdict(list)
    for entry in entries:
        grouped[next(iter(entry.hit.subtopics), "")].append(entry)
    return dict(sorted(grouped.items(), key=lambda item: not item[0]))


def _problems(covered: Sequence[Run], zone: ZoneInfo) -> list[str]:
    """The last run's errors and notes, then those errors that have since passed."""
    if not covered:
        return []
    current = covered[-1].errors + covered[-1].notes
    passed = {error: run for run in covered for error in run.errors if error not in current}
    return current + [
        f"{error} (on {day(run.started_at.astimezone(zone))})" for error, run in passed.items()
    ]


def _has_begun_failing(latest: Sequence[Run]) -> bool:
    """Whether some source has failed in just so many runs in a row, the last of them untold."""
    failing = [{error.partition(": ")[0] for error in run.errors} for run in latest]
    streak, before = failing[:FAILURES_WORTH_A_MAIL], failing[FAILURES_WORTH_A_MAIL:]
    if len(streak) < FAILURES_WORTH_A_MAIL or latest[0].reported:
        return False
    return bool(set.intersection(*streak).difference(*before))
