"""When things run. Due times are kept in the database, and each tick checks them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

NIGHTLY = "0 3 * * *"
TICK_SECONDS = 5

_SHORTHANDS = {
    "hourly": "0 * * * *",
    "daily": NIGHTLY,
    "nightly": NIGHTLY,
    "weekly": "0 3 * * MON",
}


class ScheduleError(ValueError):
    """A schedule that can't be read, or never comes."""


def next_due(schedule: str, timezone: str, after: datetime) -> datetime:
    """The first time after `after` that a cron expression names, on a time zone's clock."""
    local = after.astimezone(ZoneInfo(timezone))
    cron = _cron(schedule, local)
    # In the hour that autumn repeats, a time on the clock can be ahead and yet be past.
    due = next((time for time in cron if time.timestamp() > after.timestamp()), None)
    if due is None:
        raise ScheduleError(f"The schedule `{schedule}` never comes; check its day and month.")
    return due.astimezone(UTC)


@contextmanager
def ticking(tick: Callable[[], None]) -> Iterator[None]:
    """Call `tick` on a thread of its own, now and every few seconds, never twice at once."""
    from apscheduler.executors.pool import ThreadPoolExecutor
    from apscheduler.schedulers.background import BackgroundScheduler

    scheduler = BackgroundScheduler(timezone=UTC, executors={"default": ThreadPoolExecutor(1)})
    scheduler.add_job(
        tick,
        "interval",
        seconds=TICK_SECONDS,
        next_run_time=datetime.now(UTC),
        coalesce=True,
        misfire_grace_time=None,
    )
    scheduler.start()
    try:
        yield
    finally:
        scheduler.shutdown()


def _cron(schedule: str, start: datetime) -> CronSim:
    expression = _SHORTHANDS.get(schedule.lower().removeprefix("@"), schedule)
    try:
        # A sixth field would mean seconds here and years elsewhere.
        if len(expression.split()) != 5:
            raise CronSimError("it needs five fields")
        return CronSim(expression, start)
    except CronSimError as error:
        raise ScheduleError(
            f"The schedule `{schedule}` can't be read ({str(error).lower()}); write hourly, "
            "nightly, weekly, or minute hour day month weekday, as in `30 6 * * MON-FRI`."
        ) from error
