from datetime import UTC, datetime, timedelta
from threading import Event
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scheduler import NIGHTLY, ScheduleError, next_due, ticking


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


@pytest.mark.parametrize(
    ("schedule", "zone", "after", "due"),
    [
        (NIGHTLY, "Asia/Tokyo", "2027-01-02 12:00", "2027-01-02 18:00"),
        (NIGHTLY, "UTC", "2027-01-02 03:00", "2027-01-03 03:00"),
        ("0 6 * * 1", "UTC", "2027-01-02 12:00", "2027-01-04 06:00"),
        ("@Weekly", "UTC", "2027-01-02 12:00", "2027-01-04 03:00"),
        ("30 2 * * *", "Europe/Berlin", "2027-03-27 12:00", "2027-03-28 01:00"),
        ("30 2 * * *", "Europe/Berlin", "2027-10-31 00:31", "2027-11-01 01:30"),
        ("30 2 * * *", "Europe/Berlin", "2027-10-31 01:10", "2027-11-01 01:30"),
    ],
    ids=["zone", "strictly later", "Monday is 1", "shorthand", "skipped hour", "first", "repeat"],
)
def test_due_times_follow_the_users_clock(schedule, zone, after, due):
    assert next_due(schedule, zone, utc(after)) == utc(due)


@given(st.integers(0, 23), st.sampled_from(["Europe/Berlin", "America/Santiago", "Asia/Kolkata"]))
def test_a_daily_schedule_fires_once_on_each_day_of_a_year(hour, zone):
    times = [utc("2027-01-01 00:00")]
    for _ in range(365):
        times.append(next_due(f"15 {hour} * * *", zone, times[-1]))
    days = [time.astimezone(ZoneInfo(zone)).date() for time in times[1:]]
    assert days == [days[0] + timedelta(days=n) for n in range(365)]


@pytest.mark.parametrize("schedule", ["", "often", "0 25 * * *", "0 3 30 2 *", "0 0 3 * * *"])
def test_a_schedule_that_cannot_fire_is_refused(schedule):
    with pytest.raises(ScheduleError, match="The schedule"):
        next_due(schedule, "UTC", utc("2027-01-02 12:00"))


def test_the_first_tick_needs_no_interval_to_pass():
    ticked = Event()
    with ticking(ticked.set):
        assert ticked.wait(30)
