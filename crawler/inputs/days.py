"""Dates as exports and spreadsheets write them."""

import re
from collections.abc import Iterable
from datetime import date, timedelta

from crawler.dates import parse_date, written_dates

_NUMERIC = re.compile(r"(\d\d?)[/-](\d\d?)[/-](\d{4})")
_MEDLINE = re.compile(r"^(\d{4}) (\w{3} \d\d?)$")
# A spreadsheet's count of days, from 1954 to 2064.
_SERIAL = re.compile(r"([2-5]\d{4})(?:\.\d+)?")
_SERIAL_ZERO = date(1899, 12, 30)


def is_day_first(column: Iterable[str]) -> bool | None:
    """A 25/06/2026 shows how to read the 01/02/2026 beside it. None if nothing shows that."""
    pairs = [(int(found[1]), int(found[2])) for found in map(_NUMERIC.match, column) if found]
    orders = {first > 12 for first, second in pairs if max(first, second) > 12}
    return orders.pop() if len(orders) == 1 else None


def read_day(written: str, day_first: bool | None) -> date | None:
    if serial := _SERIAL.fullmatch(written):
        return _SERIAL_ZERO + timedelta(int(serial[1]))
    if day_first is not None:
        written = _NUMERIC.sub(r"\3-\2-\1" if day_first else r"\3-\1-\2", written)
    return parse_date(written) or next(written_dates(_MEDLINE.sub(r"\2 \1", written)), None)
