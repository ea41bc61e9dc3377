"""What is being done for a topic now, and how its last runs went."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from zoneinfo import ZoneInfo

from sqlalchemy.orm import Session

from nightsift.leases import suggestions_lease, topic_lease
from storage import examples, runs
from storage.tables import Health, Lease, Run, Topic

NIGHTS = 14
# Enough for that many nights of an hourly topic.
_RUNS = 24 * NIGHTS
_RATINGS = 100


@dataclass(frozen=True)
class Status:
    stage: str
    done: int = 0
    total: int = 0


@dataclass
class Funnel:
    """One day's runs."""

    day: date
    new: int = 0
    duplicates: int = 0
    relevant: int = 0

    @property
    def rejected(self) -> int:
        return max(0, self.new - self.duplicates - self.relevant)


@dataclass(frozen=True)
class SourceHealth:
    name: str
    answered: int
    asked: int
    last_answer: datetime | None
    problem: str | None
    """In the last run."""


@dataclass(frozen=True)
class Activity:
    nights: list[Funnel]
    """Oldest first."""
    sources: list[SourceHealth]
    notes: list[str]
    agreed: int
    rated: int


def status(session: Session, topic: Topic) -> Status | None:
    leased = session.get(Lease, topic_lease(topic.id)) is not None
    if leased and (run := runs.unfinished(session, topic.id)):
        return Status(run.stage, run.done, run.total)
    if topic.requested_at:
        return Status("Starting")
    if leased or topic.changed_at:
        return Status("Learning")
    advising = session.get(Lease, suggestions_lease(topic.id))
    return Status("Looking for suggestions") if advising or not topic.suggested_at else None


def activity(session: Session, topic: Topic) -> Activity:
    latest, zone = runs.latest(session, topic.id, _RUNS), ZoneInfo(topic.user.timezone)
    nights: dict[date, Funnel] = {}
    for run in reversed(latest):
        day = run.started_at.astimezone(zone).date()
        night = nights.setdefault(day, Funnel(day))
        night.new += run.new
        night.duplicates += run.duplicates
        night.relevant += run.relevant
    agreements = examples.agreements(session, topic.id, _RATINGS)
    return Activity(
        list(nights.values())[-NIGHTS:],
        [_health(name, latest[:NIGHTS]) for name in latest[0].health] if latest else [],
        latest[0].notes if latest else [],
        sum(agreements),
        len(agreements),
    )


def _health(name: str, latest: Sequence[Run]) -> SourceHealth:
    asked = [run for run in latest if name in run.health]
    answered = [run.started_at for run in asked if run.health[name] == Health.ANSWERED]
    own = (line for line in latest[0].errors if line.startswith(f"{name}: "))
    problem = next(own, "").removeprefix(f"{name}: ") or None
    return SourceHealth(name, len(answered), len(asked), max(answered, default=None), problem)
