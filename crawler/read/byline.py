"""The date and authors that a page shows beside its headline."""

import re
from datetime import date

from crawler.dates import parse_date, written_dates
from crawler.read.authors import BY, author_names
from crawler.read.layout import Block, Layout
from crawler.read.metadata import Metadata

_BEFORE, _AFTER = 3, 10
_MAX_LINE_CHARS = 160
_MAX_DATE_CHARS = 45
_YEAR = re.compile(r"(?:19|20)\d\d")
_IN_ADDRESS = re.compile(r"/((?:19|20)\d\d[/-]\d\d?[/-]\d\d?)(?!\d)")
_NOT_PUBLISHED = re.compile(
    r"updat|modifi|revised|reviewed|edited|aktualis|geändert|mis à jour|actualiz|atualiz|aggiorn"
    r"|aktualiz|обновл|更新|joined|registered|founded|deadline",
    re.IGNORECASE,
)
_NAMES = re.compile(r"(?:[^\W\da-z][\w.'’-]*,? |(?:and|und|et|&|de|van|von) )+[^\W\da-z][\w'’-]+")


def surroundings(layout: Layout, headline: Block | None, main: list[Block]) -> list[Block]:
    """The short lines around the headline and the start of the text, the likeliest first."""
    near: list[Block] = []
    for start in filter(None, [headline, *main[:1]]):
        near += layout.blocks[start.at : start.at + _AFTER]
        near += reversed(layout.blocks[max(0, start.at - _BEFORE) : start.at])
    return [block for block in dict.fromkeys(near) if block is not headline and _is_label(block)]


def published(stated: Metadata, near: list[Block], url: str | None) -> date | None:
    shown = list(filter(None, (_written(block, stated.language) for block in near)))
    if stated.published:
        # A timestamp is often in UTC, and so a day off the one that readers see.
        close = (day for day in shown if abs((day - stated.published).days) <= 1)
        return next(close, stated.published)
    if (found := _IN_ADDRESS.search(url or "")) and (day := parse_date(found[1])):
        return day
    days = set(shown or filter(None, map(_stamped, near)))
    # Several dates head a list of other pages, not this one.
    return days.pop() if len(days) == 1 else None


def _written(block: Block, language: str | None) -> date | None:
    if not _YEAR.search(block.text):
        return None
    return next(written_dates(_NOT_PUBLISHED.split(block.text)[0], language), None)


def _stamped(block: Block) -> date | None:
    """From a line such as "3 hours ago", with the moment in an attribute."""
    if block.box.end - block.box.start > 1 or _NOT_PUBLISHED.search(block.text):
        return None
    stamp = block.box.node.css_first("time[datetime]")
    return parse_date(stamp.attrs.sget("datetime")) if stamp else None


def authors(near: list[Block]) -> tuple[str, ...]:
    for block in near:
        if (by := BY.match(block.text)) and (names := _NAMES.match(block.text, by.end())):
            return author_names([names[0]])
    return ()


def _is_label(block: Block) -> bool:
    """A date in a sentence or a heading is that of some event."""
    tells = block.is_heading or block.text.endswith((".", "。"))
    return len(block.text) <= (_MAX_DATE_CHARS if tells else _MAX_LINE_CHARS)
