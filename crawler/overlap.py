"""What two texts have in common, told from their signatures.

Signatures are stored and outlive the text they came from, so they must never change. That is why
the hashing is spelled out here rather than left to a library that may revise its own.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from crawler import text

_MAX_CHARS = 12_000
_RUN_WORDS = 5
_OPENING_WORDS = 100
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_QUOTE_MARK = "quotemark"
# News style spells these out.
_NUMBERS = frozenset(text.words("one two three four five six seven eight nine ten"))

Codes = NDArray[np.uint16]


class Wording:
    """A title and the start of a text, as a 16-bit code for each word. A figure's code is odd."""

    def __init__(self, signature: bytes) -> None:
        self.signature = signature
        codes = np.frombuffer(signature, "<u2")
        self.title, self.body = np.split(codes[1:], [codes[0]])

    @classmethod
    def of(cls, title: str, body: str) -> "Wording":
        heading = text.words(title)
        start = body.removeprefix(f"{title}\n")[:_MAX_CHARS]
        words = heading + text.words(start.replace(">", f" {_QUOTE_MARK} "))
        return cls(np.array([len(heading), *map(_code, words)], "<u2").tobytes())

    @cached_property
    def runs(self) -> NDArray[np.uint64]:
        """A hash of the few words that start at each place in the text."""
        return _runs(self.body, _RUN_WORDS)

    def replies_to(self, other: "Wording") -> bool:
        """Whether this is titled as a reply in the other's thread."""
        title, others = self.title.tolist(), other.title.tolist()
        return title[:1] == [_code("re")] and others in (title, title[1:])

    def bears_title_of(self, other: "Wording") -> bool:
        """Whether the other's title is this one's, or opens this text as it does a PDF's."""
        if len(other.title) < 4:
            return len(other.title) > 0 and np.array_equal(self.title, other.title)
        opening = np.concatenate([self.title, self.body[:_OPENING_WORDS]])
        return bool(np.isin(_runs(other.title, 2), _runs(opening, 2)).mean() >= 0.6)


@dataclass(frozen=True)
class Overlap:
    """One text, as held against another. All but the last are counts of its words."""

    length: int
    shared: int
    lead: int
    """Those before the first shared run."""
    altered: int
    """Those between shared runs that are not shared themselves."""
    altered_figures: int
    """Of the altered, the figures for which the other text gives another after the same words."""
    quote_marks: int
    """Of the altered, the `>` that a reply puts before the lines that it quotes."""
    own_subject: bool
    """Its title and its text name something that the other document never mentions."""


def overlap(one: Wording, other: Wording) -> Overlap:
    starts = np.flatnonzero(np.isin(one.runs, other.runs))
    shared = np.zeros(len(one.body), bool)
    shared[np.add.outer(starts, np.arange(_RUN_WORDS))] = True
    first, last = (starts[0], starts[-1]) if len(starts) else (0, 0)
    altered = first + np.flatnonzero(~shared[first:last])
    figures = altered[one.body[altered] % 2 == 1]
    subjects = np.intersect1d(one.title, one.body[:last])
    return Overlap(
        length=len(one.body),
        shared=int(shared.sum()),
        lead=int(first),
        altered=len(altered),
        altered_figures=_count_replaced(one.body, figures, other.body),
        quote_marks=int((one.body[altered] == _code(_QUOTE_MARK)).sum()),
        own_subject=not np.isin(subjects, np.concatenate([other.title, other.body])).all(),
    )


@lru_cache(maxsize=50_000)
def _code(word: str) -> int:
    return crc32(word.encode()) & 0xFFFE | (word[0].isdigit() or word in _NUMBERS)


def _count_replaced(body: Codes, figures: NDArray[np.intp], other: Codes) -> int:
    before_a_figure = _runs(other[:-1], 2)[other[2:] % 2 == 1]
    same_place = np.isin(_runs(body, 2)[figures - 2], before_a_figure)
    same_figure = np.isin(_runs(body, 3)[figures - 2], _runs(other, 3))
    return int((same_place & ~same_figure).sum())


def _runs(codes: Codes, length: int) -> NDArray[np.uint64]:
    count = max(0, len(codes) - length + 1)
    hashes = np.ones(count, np.uint64)
    for offset in range(length):
        hashes = (hashes + codes[offset : offset + count]) * _MULTIPLIER
    return hashes
