"""When a user's digest is due."""

from calendar import day_name
from datetime import datetime

from scheduler import next_due
from storage.tables import Cadence, User

_WEEKLY_HOUR = 7


def next_digest(user: User, now: datetime) -> datetime | None:
    """None if it has no time of its own."""
    if user.cadence is Cadence.NEVER or (hour := digest_hour(user)) is None:
        return None
    weekday = user.digest_weekday if user.cadence is Cadence.WEEKLY else "*"
    return next_due(f"0 {hour} * * {weekday}", user.timezone, now)


def digest_hour(user: User) -> int | None:
    """A weekly digest always has one."""
    unset = user.cadence is Cadence.WEEKLY and user.digest_hour is None
    return _WEEKLY_HOUR if unset else user.digest_hour


def in_words(user: User) -> str:
    if user.cadence is Cadence.NEVER:
        return "never"
    if follows_runs(user):
        return "after each run"
    days = f"{day_name[user.digest_weekday - 1]}s" if user.cadence is Cadence.WEEKLY else "daily"
    return f"{days} at {digest_hour(user):02}:00"


def after_run(reader: User, now: datetime) -> None:
    if follows_runs(reader):
        reader.digest_due_at = reader.digest_due_at or now


def follows_runs(user: User) -> bool:
    return user.cadence is Cadence.DAILY and user.digest_hour is None
