"""Publication dates as pages and sources write them."""

import re
from collections.abc import Iterator
from datetime import date

_YEAR_FIRST = re.compile(r"\s*(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})")
# Publishing systems write year 1 or the Unix epoch where they have no date.
_STAND_INS = (date(1, 1, 1), date(1970, 1, 1))
# English, German, French, Spanish, Portuguese, Italian, Dutch, Nordic, Polish and Russian.
_MONTHS = (
    r"jan(uar[yi]?|v|vier|eiro)?|jänner|ene(ro)?|gen(naio)?|stycz\w+|янв\w*",
    r"feb(ruar[yi]?|rero|braio)?|f[eé]v(r|rier|ereiro)?|lut\w+|фев\w*",
    r"mar(ch|s|ts|zo|ço|ca|zec)?|märz?|maart|мар\w*",
    r"apr(ile?)?|a[bv]r(il)?|kwie\w+|апр\w*",
    r"ma[yi]o?|maggio|mei|maja?|ма[яй]",
    r"jun(e|io?|ho)?|juin|giu(gno)?|czerw\w+|июн\w*",
    r"jul(y|io?|ho)?|juil(let)?|lug(lio)?|lip(ca|iec)|июл\w*",
    r"aug(ust(us|i)?)?|août|ago(sto)?|sierp\w+|авг\w*",
    r"sept?(i?emb(er|re))?|set(t?embr[eo])?|wrze\w+|сен\w*",
    r"o[ck]t(ober|[ou]bre)?|out(ubro)?|ott(obre)?|paździer\w+|окт\w*",
    r"nov(i?emb(er|r[eo]))?|listopad\w*|ноя\w*",
    r"d[eéi][czs](i?emb(er|r[eo]))?|grud\w+|дек\w*",
)
_WRITTEN = re.compile(
    r"""(?<![\d.])(?P<y1>(?:19|20)\d\d)(?:[-/.]|\ ?[年년]\ ?)(?P<m1>\d\d?)(?:[-/.]|\ ?[月월]\ ?)
        (?P<d1>\d\d?)(?!\d)
    | (?<![\d.])(?P<d2>\d\d?)(?:\.\ ?|(?P<slash>[/-]))(?P<m2>\d\d?)(?:\.\ ?|[/-])
        (?P<y2>(?:19|20)\d\d)
    | (?<!\d)(?P<d3>\d\d?)(?:st|nd|rd|th|er|\.)?[ -]?(?:de\ |of\ )?(?P<m3>[^\W\d]{3,12})\.?,?[ -]
        (?:del?\ )?(?P<y3>(?:19|20)\d\d)
    | \b(?P<m4>[^\W\d]{3,12})\.?\ (?P<d4>\d\d?)(?:st|nd|rd|th)?,?\ (?P<y4>(?:19|20)\d\d)
    """,
    re.VERBOSE,
)
# Templates say "en" or "en-US" wherever they are used, so English settles nothing.
_MONTH_MAY_LEAD = ("en", "zh", "ja", "ko")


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


def written_dates(line: str, language: str | None = None) -> Iterator[date]:
    """The days in a line of text. `04/05/2026` counts only where the language tag settles it."""
    for found in _WRITTEN.finditer(line.lower()):
        parts = {name[0]: value for name, value in found.groupdict().items() if value}
        year, month, day = parts["y"], parts["m"], parts["d"]
        if found["slash"] and int(month) != int(day) and max(int(month), int(day)) <= 12:
            if language is None or language.startswith(_MONTH_MAY_LEAD):
                continue
        elif found["slash"] and int(month) > 12:
            month, day = day, month
        if parsed := parse_date(f"{year}-{_month(month)}-{day}"):
            yield parsed


def _month(name: str) -> str | int:
    return next((at for at, names in enumerate(_MONTHS, 1) if re.fullmatch(names, name)), name)
