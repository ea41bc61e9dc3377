"""Counts and dates as people write them."""

from datetime import date, datetime
from zoneinfo import ZoneInfo


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def day(value: date) -> str:
    return f"{value.day} {value:%b %Y}"


def local_time(moment: datetime, timezone: str) -> str:
    local = moment.astimezone(ZoneInfo(timezone))
    return f"{local:%a} {day(local)}, {local:%H:%M %Z}"
