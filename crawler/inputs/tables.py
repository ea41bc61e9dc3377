"""CSV and TSV, and the rows of any table."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from crawler.errors import ReadError
from crawler.inputs.cells import unguarded
from crawler.inputs.columns import Fields, Role, column, fields
from crawler.inputs.decisions import is_plain_vote, opposite
from crawler.inputs.records import Record, Skipped
from crawler.inputs.references import Entry, read_entries

NO_HEADER = 'it has no header row with a column such as "title", "abstract", "url" or "doi"'

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_ROWS = 50
_NAMING = {Role.TITLE, Role.TEXT, Role.URL, Role.DOI, Role.PMID, Role.ARXIV}
_NO_ROW = re.compile(r"[-=_`]{3,}|(?:grand )?total:?|sum:?", re.IGNORECASE)
# An unclosed quote makes the lines after it be read again.
_MAX_READINGS = 10

Row = tuple[int, Sequence[str]]

csv.field_size_limit(2**31 - 1)


def is_table(start: str) -> bool:
    """Whether it has a header of several known names, and a row of about that width below."""
    rows = [cells for _, cells in _opening(start, _separator(start)) if any(cells)]
    return any(
        _known(cells) > 1 and len(below) >= max(2, len(cells) - 1)
        for cells, below in zip(rows, [*rows[1:], *rows[-1:]], strict=True)
    )


def read_table(content: str, origin: str) -> Iterator[Record | Skipped]:
    rows = _rows(content.split("\n"), _separator(content[:100_000]))
    return read_entries(table_entries(rows, origin), origin)


def table_entries(table: Iterable[Row], place: str, vote: str = "") -> Iterator[Entry | Skipped]:
    """The header is the early row with most known names. What is above it is a preamble.

    The `vote` is for rows that have no column for one.
    """
    rows = ((number, cells) for number, cells in table if any(map(str.strip, cells)))
    early = list(islice(rows, _HEADER_WITHIN_ROWS))
    at = max(range(len(early)), key=lambda index: _known(early[index][1]), default=0)
    if not early or not _known(header := early[at][1]):
        raise ReadError(NO_HEADER)
    below = [cells for _, cells in early[at + 1 :]]
    names = [_name(name, [row[i] for row in below if row[i:]]) for i, name in enumerate(header)]
    wanted = [(index, name) for index, name in enumerate(names) if column(name)]
    roles = {known[0] for name in names if (known := column(name))}
    for part in (early[at + 1 :], rows):
        for number, cells in part:
            if any(map(str.strip, cells[len(header) :])):
                problem = "its cells don't line up with the header; check its quotes and separators"
                yield Skipped(f"{place}, line {number}", problem)
            elif cells != header and not _NO_ROW.fullmatch(cells[0]):
                named = ((name, unguarded(cells[i])) for i, name in wanted if i < len(cells))
                yield Entry(f"{place}, line {number}", _voted(fields(named), roles, vote))


def _name(stated: str, values: list[str]) -> str:
    """A column of any other name that says "include" and "exclude" holds decisions."""
    filled = [value for value in values if value.strip()]
    voting = 2 * sum(map(is_plain_vote, filled)) > len(filled)
    return "screening decision" if voting and not column(stated) else stated


def _voted(row: Fields, roles: set[Role], vote: str) -> Fields:
    if Role.DECISION in roles:
        # Even if no row is decided yet, the file is one that is being screened.
        return {Role.DECISION: ["?"]} | row if Role.NOTES not in row else row
    if Role.EXCLUSION in roles:
        vote = opposite("".join(row.get(Role.EXCLUSION, ())))
    return row | {Role.DECISION: [vote]} if vote else row


def _known(cells: Sequence[str]) -> int:
    """How many roles a row names, if it could be a header."""
    roles = {known[0] for cell in cells if len(cell) < 50 and (known := column(cell))}
    return len(roles) if roles & _NAMING else 0


def _separator(start: str) -> str:
    def fit(separator: str) -> tuple[int, int]:
        rows = (cells for _, cells in _opening(start, separator))
        return max(((_known(cells), len(cells)) for cells in rows), default=(0, 0))

    return max(_SEPARATORS, key=fit)


def _opening(start: str, separator: str) -> list[Row]:
    return list(islice(_rows(start.split("\n"), separator), _HEADER_WITHIN_ROWS))


def _rows(lines: list[str], separator: str) -> Iterator[Row]:
    """A row whose quotes are amiss is taken to have none, and can't swallow the rows below it."""
    at = spent = 0
    while at < len(lines):
        start = at
        rest = (lines[index] + "\n" for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield at + 1, cells
                at = start + reader.line_num
        except csv.Error:
            yield at + 1, [_unquoted(cell) for cell in lines[at].split(separator)]
            at += 1
        spent += reader.line_num
        if spent > _MAX_READINGS * len(lines) + 10_000:
            raise ReadError(f"its quotes don't pair up, as on line {at}; export it again")


def _unquoted(cell: str) -> str:
    bare = cell.strip()
    return bare[1:-1] if bare.count('"') == 2 and bare[0] == bare[-1] == '"' else cell
