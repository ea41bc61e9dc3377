"""Publication dates as pages and sources write them."""

import re
from datetime import date

_YEAR_FIRST = re.compile(r"\s*(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})")
# Publishing systems write year 1 or the Unix epoch where they have no date.
_STAND_INS = (date(1, 1, 1), date(1970, 1, 1))


def parse_date(value: object) -> date | None:
    """The day of a year-first date or timestamp. Any other order is ambiguous and gives None."""
    found = _YEAR_FIRST.match(value) if isinstance(value, str) else None
    if not found:
        return None
    try:
        day = date(*map(int, found.groups()))
    except ValueError:
        return None
    return None if day in _STAND_INS else day
