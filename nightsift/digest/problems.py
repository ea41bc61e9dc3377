"""What a digest says about failures, and about their end."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy.orm import Session

from nightsift.wording import day
from scheduler import next_due
from storage import runs
from storage.tables import Health, Run, Topic

# A failure alone is worth a mail once it has lasted this many runs, and as a rule this long.
_FAILURES, _LASTING = 3, timedelta(days=2)
_MOST_FAILURES = 100


@dataclass(frozen=True)
class Alarms:
    """Sources, by name. The user hears once that each keeps failing, and once that it is back."""

    raised: frozenset[str] = frozenset()
    ended: frozenset[str] = frozenset()
    standing: frozenset[str] = frozenset()


def problems(covered: Sequence[Run], zone: ZoneInfo, limit: int) -> list[str]:
    """The last run's errors and notes, then those errors that have since passed."""
    if not covered:
        return []
    current = covered[-1].errors + covered[-1].notes
    passed = {error: run for run in covered for error in run.errors if error not in current}
    lines = current + [
        f"{error} (on {day(run.started_at.astimezone(zone))})" for error, run in passed.items()
    ]
    rest = [f"and {len(lines) - limit} more on the topic's page"] if lines[limit:] else []
    return lines[:limit] + rest


def alarms(session: Session, topic: Topic, now: datetime) -> Alarms:
    needed = _runs_needed(topic, now)
    latest = runs.latest(session, topic.id, needed)
    if not latest:
        return Alarms()
    told, failing = frozenset(topic.alarmed), list(map(_failing, latest))
    lasting = frozenset.intersection(*failing) if len(latest) == needed else frozenset()
    ended = frozenset(name for name in told if latest[0].health.get(name) == Health.ANSWERED)
    return Alarms(lasting - told, ended, (told | lasting) & failing[0])


def _failing(run: Run) -> frozenset[str]:
    bad = (Health.FAILED, Health.UNREACHED)
    return frozenset(name for name, health in run.health.items() if health in bad)


def _runs_needed(topic: Topic, now: datetime) -> int:
    """An hourly topic is not failing because a laptop spent an afternoon offline."""
    count, due = 0, now
    while count < _MOST_FAILURES and (due := next_due(topic.schedule, "UTC", due)) < now + _LASTING:
        count += 1
    return max(_FAILURES, count)
