"""What a digest says about failures."""

from collections.abc import Sequence
from zoneinfo import ZoneInfo

from nightsift.wording import day
from storage.tables import Health, Run

# A failure alone is worth a mail only once it has lasted this many runs.
FAILURES_WORTH_A_MAIL = 3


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


def has_begun_failing(latest: Sequence[Run]) -> bool:
    """Whether some source has failed in just so many runs in a row, the last of them untold."""
    failing = [{name for name, how in run.health.items() if how == Health.FAILED} for run in latest]
    streak, before = failing[:FAILURES_WORTH_A_MAIL], failing[FAILURES_WORTH_A_MAIL:]
    if len(streak) < FAILURES_WORTH_A_MAIL or latest[0].reported:
        return False
    return bool(set.intersection(*streak).difference(*before))
