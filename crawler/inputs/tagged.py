"""RIS, MEDLINE and Web of Science: a tag and its value to a line, and further lines that wrap."""

import re
from collections.abc import Iterator

from crawler.inputs.columns import Role, column, fields
from crawler.inputs.records import Record, Skipped
from crawler.inputs.references import Entry, read_entries

# How a format's first record starts, and how its tags are written. Each record starts alike.
_DIALECTS = {
    re.compile(r"^ *(TY) {1,2}- ", re.M): re.compile(r"\n *([A-Z][A-Z\d]) {1,2}-(?= |\n|$)"),
    re.compile(r"^(PMID|PMC )- ", re.M): re.compile(r"\n(?=.{4}-)([A-Z]{2,4}) *-"),
    re.compile(r"^(PT) [A-Z]\s*\n[A-Z][A-Z\d] ", re.M): re.compile(r"\n([A-Z][A-Z\d])(?= |\n|$)"),
}
# By first tag. Elsewhere DA is the day of the export, and DP the database's provider.
_DATE_TAGS = {"TY": "DA", "PMID": "DP", "PMC": "DP"}
_END = "ER"
_ONE_A_LINE = {"AU", "AF", "A1"}


def is_tagged(start: str) -> bool:
    return any(opening.search(start) for opening in _DIALECTS)


def read_tagged(content: str, origin: str) -> Iterator[Record | Skipped]:
    return read_entries(_entries(content, origin), origin)


def _entries(content: str, origin: str) -> Iterator[Entry]:
    """What stands between records, such as a database's numbering, is no entry."""
    for line, opened, named in _groups(content):
        found = fields(named)
        if opened or Role.TITLE in found:
            yield Entry(f"{origin}, line {line}", found)


def _groups(content: str) -> Iterator[tuple[int, bool, list[tuple[str, str]]]]:
    """Each run of tags up to an end or a start: its line, whether it had a start, its values."""
    first, tags = next(
        (found[1].strip(), tags)
        for opening, tags in _DIALECTS.items()
        if (found := opening.search(content, 0, 100_000))
    )
    before, *parts = tags.split(f"\n{content}")
    line = start = before.count("\n") + 1
    opened = False
    named: list[tuple[str, str]] = []
    for tag, value in zip(parts[::2], parts[1::2], strict=True):
        if tag in (first, _END):
            yield start, opened, named
            start, opened, named = line, tag == first, []
        if tag == _DATE_TAGS.get(first):
            named.append(("date", value))
        elif column(tag):
            values = value.split("\n") if tag in _ONE_A_LINE else [re.sub(r"\n\s*", " ", value)]
            named += [(tag, one) for one in values]
        line += value.count("\n") + 1
    yield start, opened, named
