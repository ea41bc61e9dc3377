"""Word documents and Excel workbooks, which are both ZIP archives of XML."""

import re
import zlib
from collections.abc import Iterator, Sequence
from io import BytesIO
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

from crawler.documents import MAX_TEXT_CHARS, Document
from crawler.errors import ReadError
from crawler.inputs.decisions import is_plain_vote
from crawler.inputs.records import Record, Skipped
from crawler.inputs.references import Entry, read_entries
from crawler.inputs.sizes import check_unpacked
from crawler.inputs.tables import table_entries
from crawler.read.plain import read_plain

MAX_CELLS = 30_000_000

_DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, ElementTree.ParseError)
_DAMAGED = "it is damaged; save it again"
_BODY = re.compile(r"word/document\d*\.xml")
_BREAKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": " ", "noBreakHyphen": "-"}
_COLUMN = re.compile(rb"""r=["']([A-Za-z]+)\d""")
_ROW = re.compile(rb"""r=["'][A-Za-z]*(\d{1,10})""")


def is_workbook(data: bytes) -> bool:
    """Else it is a Word document. Any other archive is refused, as is one that is too large."""
    try:
        archive = ZipFile(BytesIO(data))
    except _DAMAGE as error:
        raise ReadError(_DAMAGED) from error
    check_unpacked(sum(member.file_size for member in archive.infolist()), len(data))
    if "xl/workbook.xml" in archive.namelist():
        return True
    if any(map(_BODY.fullmatch, archive.namelist())):
        return False
    raise ReadError("it is an archive, but no DOCX or XLSX; unpack it, or save it as one of those")


def read_docx(data: bytes) -> Document:
    """All paragraphs in their order, those in tables too."""
    archive, pieces, length = ZipFile(BytesIO(data)), [], 0
    try:
        with archive.open(next(filter(_BODY.fullmatch, archive.namelist()))) as body:
            for _, element in ElementTree.iterparse(body):
                name = element.tag.rpartition("}")[2]
                pieces.append(element.text or "" if name == "t" else _BREAKS.get(name, ""))
                element.clear()
                if (length := length + len(pieces[-1])) > MAX_TEXT_CHARS:
                    break
    except _DAMAGE as error:
        raise ReadError(_DAMAGED) from error
    return read_plain("".join(pieces))


def read_workbook(data: bytes, origin: str) -> Iterator[Record | Skipped]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        _check_extent(ZipFile(BytesIO(data)))
        workbook = CalamineWorkbook.from_filelike(BytesIO(data))
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            rows = sheet.to_python(skip_empty_area=False)
            vote = name.strip() if is_plain_vote(name) else ""
            yield from read_entries(_entries(rows, f"{origin}, sheet {name}", vote), origin)
    except (CalamineError, *_DAMAGE) as error:
        raise ReadError(_DAMAGED) from error


def _entries(rows: Sequence[Sequence[object]], place: str, vote: str) -> Iterator[Entry | Skipped]:
    table = ((number, list(map(_shown, row))) for number, row in enumerate(rows, 1))
    try:
        yield from table_entries(table, place, vote) if rows else ()
    except ReadError as error:
        yield Skipped(place, str(error))


def _shown(cell: object) -> str:
    """A workbook keeps years, PMIDs and decisions as fractions."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _check_extent(archive: ZipFile) -> None:
    """The parser sets memory aside for every cell up to the farthest one, empty or not."""
    for name in archive.namelist():
        # Reading each member also proves that it is no larger than it claims.
        if b"sheetData" in (xml := archive.read(name)):
            width = max(map(_column_number, set(_COLUMN.findall(xml))), default=1)
            if width * max(map(int, set(_ROW.findall(xml))), default=1) > MAX_CELLS:
                raise ReadError(f"a sheet spans over {MAX_CELLS:,} cells; save it as CSV")


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(letters[:9].upper()[::-1]))
