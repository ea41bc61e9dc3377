"""Authors' names, from the lines that credit them."""

import re
from collections.abc import Sequence

from crawler import text
from crawler.documents import MAX_AUTHORS

BY = re.compile(
    r"(?:(?:written |posted )?by|von|par|por|door|di|av|autor|author|автор):? +", re.IGNORECASE
)
_BETWEEN = re.compile(r"; ?| (?:and|und|et|&) ")
_NO_NAME = re.compile(
    r"[@/|<>{}\d]|^(?:admin\w*|author|editor|staff|unknown|user|redaktion)$", re.IGNORECASE
)
_MAX_NAME_CHARS = 80


def author_names(credits: Sequence[str], *, one_each: bool = False) -> tuple[str, ...]:
    """The distinct names, without addresses and stand-ins such as `admin`."""
    lines = [text.title(text.without_markup(credit)) for credit in credits[:MAX_AUTHORS]]
    names = lines if one_each else [name for line in lines for name in _split(line)]
    real = (
        name for name in names if 1 < len(name) <= _MAX_NAME_CHARS and not _NO_NAME.search(name)
    )
    return tuple(dict.fromkeys(real))[:MAX_AUTHORS]


def _split(credit: str) -> list[str]:
    by = BY.match(credit)
    names = []
    for part in _BETWEEN.split(credit[by.end() :] if by else credit):
        pieces = [piece.strip() for piece in part.strip(" ,").split(",")]
        # A comma also stands within one name, as in "Curie, Marie".
        names += pieces if all(" " in piece for piece in pieces) else [part.strip(" ,")]
    return names
