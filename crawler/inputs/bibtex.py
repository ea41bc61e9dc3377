"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator, Mapping

from crawler import text
from crawler.inputs import latex
from crawler.inputs.columns import Role, column, fields
from crawler.inputs.records import Record, Skipped
from crawler.inputs.references import Entry, read_entries

_ENTRY = re.compile(r"^[ \t]*@[a-zA-Z]+ *[{(][^=]{1,300}=", re.MULTILINE)
_PIECE = re.compile(r'"((?:[^"\\]|\\.)*+)"|\{([^{}]*)\}|([^\s#]+)')
# The parser reads on into the next field.
_LOST_COMMA = re.compile(r'\}[ \t]*\n[ \t]*[a-zA-Z]{3,} *= *[{"]')
_AND = re.compile(r" and (?![^{}]{0,200}\})")
_VERBATIM = (Role.URL, Role.DOI, Role.ARXIV)
_NOT_VERBATIM = re.compile(r"\\url|[\\{}]")


def is_bibtex(start: str) -> bool:
    """Not if it is prose that shows how to cite it."""
    found = _ENTRY.search(start)
    before = start[: found.start()].splitlines() if found else []
    prose = [line for line in before if line.strip() and line.lstrip()[0] not in "%@}"]
    return bool(found) and (len(prose) < 3 or len(_ENTRY.findall(start)) > 2)


def read_bibtex(content: str, origin: str) -> Iterator[Record | Skipped]:
    return read_entries(_entries(content, origin), origin)


def _entries(content: str, origin: str) -> Iterator[Entry | Skipped]:
    from bibtexparser import model
    from bibtexparser.entrypoint import parse_string

    # It would log each broken entry, which is reported here with its place.
    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)
    strings: dict[str, str] = {}
    for parsed in parse_string(content, parse_stack=[]).blocks:
        place = f"{origin}, line {(parsed.start_line or 0) + 1}"
        block = parsed
        # The parser sets aside an entry that repeats a key or a field, as many exports' do.
        while isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block:
            block = block.ignore_error_block
        if isinstance(block, model.String):
            strings[block.key.lower()] = _value(block.value, strings)
        elif isinstance(block, model.Entry) and not any(
            _LOST_COMMA.search(one.value) for one in block.fields
        ):
            named = [pair for one in block.fields for pair in _named(one.key, one.value, strings)]
            yield Entry(place, fields([("id", block.key), *named]))
        elif isinstance(block, model.Entry | model.ParsingFailedBlock):
            yield Skipped(place, "the entry is malformed; check its key, braces and commas")


def _named(name: str, raw: str, strings: Mapping[str, str]) -> list[tuple[str, str]]:
    known = column(name)
    if known is None:
        return []
    value = text.spaced(_value(raw, strings))
    if known[0] in _VERBATIM:
        return [(name, _NOT_VERBATIM.sub("", value))]
    parts = _AND.split(value) if known[0] is Role.AUTHORS else [value]
    return [(name, latex.to_text(part)) for part in parts if part != "others"]


def _value(raw: str, strings: Mapping[str, str]) -> str:
    """Without its delimiters, and with abbreviations spelled out and joined."""
    if raw[:1] + raw[-1:] == "{}" or (raw[:1] + raw[-1:] == '""' and " # " not in raw):
        return raw[1:-1]
    pieces = _PIECE.findall(raw)
    return "".join(a or b or strings.get(name.lower(), name)[:1000] for a, b, name in pieces)
