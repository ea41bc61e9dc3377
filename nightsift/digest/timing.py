"""When a user's digest is due."""

from datetime import datetime

from scheduler import next_due
from storage.tables import Cadence, User

WEEKLY_HOUR = 7


def next_digest(user: User, now: datetime) -> datetime | None:
    """None if it has no time of its own."""
    if user.cadence is Cadence.NEVER or _follows_runs(user):
        return None
    hour = WEEKLY_HOUR if user.digest_hour is None else user.digest_hour
    weekday = user.digest_weekday if user.cadence is Cadence.WEEKLY else "*"
    return next_due(f"0 {hour} * * {weekday}", user.timezone, now)


def after_run(reader: User, now: datetime) -> None:
    if _follows_runs(reader):
        reader.digest_due_at = reader.digest_due_at or now


def _follows_runs(user: User) -> bool:
    return user.cadence is Cadence.DAILY and user.digest_hour is None
