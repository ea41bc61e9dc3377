"""How a cell spells a list, an entity, and text that a spreadsheet must not run."""

import html
import json
import re
from collections.abc import Sequence

_SEPARATOR = re.compile(r"[;|\n]")
_STRING = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_LIST = re.compile(rf"\[\s*(?:(?:{_STRING})\s*,?\s*)*+\]")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[\da-fA-F]{1,6}|\w{2,8});")
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")


def joined(items: Sequence[str]) -> str:
    plain = "; ".join(items)
    return plain if split(plain) == list(items) else json.dumps(items, ensure_ascii=False)


def split(cell: str) -> list[str]:
    """The items of `a; b`, or of a list as Python and JSON write it."""
    if _LIST.fullmatch(cell):
        return [re.sub(r"\\(.)", r"\1", item[1:-1]) for item in re.findall(_STRING, cell)]
    return [item for part in _SEPARATOR.split(cell) if (item := part.strip())]


def guarded(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def unescaped(cell: str) -> str:
    """Only entities with their semicolon, so that the `&copy=1` of an address stays."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), cell)
