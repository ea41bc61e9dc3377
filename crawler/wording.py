"""A text's signature: a 16-bit code for each of its words.

Signatures are stored and outlive the text they came from, so they must never change. That is why
the hashing is spelled out here rather than left to a library that may revise its own.
"""

import re
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from crawler.text import MARKS, UNSPACED

RUN_WORDS = 5
_MAX_CHARS = 12_000
_OPENING_WORDS = 100
_MULTIPLIER = 0x9E3779B97F4A7C15
_FIGURE = np.uint64(2**48)
_SPACE, _SUFFIX, _LETTER, _DIGIT, _LONE = range(5)

Codes = NDArray[np.uint16]
Hashes = NDArray[np.uint64]


class Wording:
    """A title and the start of a text. A figure's code is odd."""

    def __init__(self, signature: bytes) -> None:
        self.signature = signature
        stored = np.frombuffer(signature, "<u2")
        self.title, self.body = stored[1 : 1 + stored[0]], stored[1 + stored[0] :]

    @cached_property
    def runs(self) -> Hashes:
        """A hash of the few words that start at each place in the text."""
        return runs(self.body, RUN_WORDS)

    def replies_to(self, other: "Wording") -> bool:
        """Whether this is titled as a reply in the other's thread."""
        title, others = self.title.tolist(), other.title.tolist()
        return title[:1] == [_REPLY] and others in (title, title[1:])

    def bears_title_of(self, other: "Wording") -> bool:
        """Whether the other's title is this one's, or opens this text as it does a PDF's."""
        if len(other.title) < 4:
            return len(other.title) > 0 and np.array_equal(self.title, other.title)
        opening = np.concatenate([self.title, self.body[:_OPENING_WORDS]])
        return bool(np.isin(runs(other.title, 2), runs(opening, 2)).mean() >= 0.6)


def sign(title: str, body: str) -> tuple[Wording, bytes]:
    """With all 64 bits of each word's hash: among many texts, some differ in one colliding word."""
    heading = _hashes(title[:_MAX_CHARS].replace(">", " "))
    start = _hashes(body.removeprefix(f"{title}\n")[:_MAX_CHARS])
    count = np.array([len(heading)], np.uint16)
    signature = np.concatenate([count, _codes(heading), _codes(start)]).astype("<u2").tobytes()
    return Wording(signature), np.concatenate([count, heading, start]).astype("<u8").tobytes()


def runs(words: Codes, length: int) -> Hashes:
    count = max(0, len(words) - length + 1)
    hashes = np.ones(count, np.uint64)
    for offset in range(length):
        hashes = (hashes + words[offset : offset + count]) * np.uint64(_MULTIPLIER)
    return hashes


def _codes(hashes: Hashes) -> Codes:
    codes = (hashes >> np.uint64(48)).astype(np.uint16)
    return codes | _IS_NUMBER[codes]


def _hashes(text: str) -> Hashes:
    """Case doesn't count. A `>` is a word, as is each character of a script without spaces.

    It works on all characters at once, which is ten times quicker than word by word.
    """
    points = np.frombuffer(f" {text.casefold()} ".encode("utf-32-le", "replace"), "<u4")
    kinds = _KINDS.take(points, mode="clip")
    # As in C++ and C#.
    suffixes = np.flatnonzero(kinds == _SUFFIX)
    for _ in "++":
        kinds[suffixes[kinds[suffixes - 1] == _LETTER]] = _LETTER
    in_word = kinds >= _LETTER
    apart = ~in_word | (kinds == _LONE)
    starts = 1 + np.flatnonzero(in_word[1:] & (apart[1:] | apart[:-1]))
    # A polynomial in each word's characters, shifted back to where the word starts.
    terms = _POWERS[: len(points)] * (points * in_word)
    sums = np.add.reduceat(terms, starts) * _INVERSE_POWERS[starts]
    return np.asarray(
        sums * np.uint64(_MULTIPLIER) & ~_FIGURE | (kinds[starts] == _DIGIT) * _FIGURE
    )


def _kinds() -> NDArray[np.uint8]:
    """Of each character in the four planes of Unicode that have letters."""
    every = np.arange(2**18, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    kinds = np.zeros(len(every), np.uint8)
    members = {_SUFFIX: "+#", _LETTER: rf"\w{MARKS}", _DIGIT: r"\d", _LONE: f">{UNSPACED}"}
    for kind, listed in members.items():
        for stretch in re.finditer(f"[{listed}]+", every):
            kinds[slice(*stretch.span())] = kind
    return kinds


_KINDS = _kinds()
# Casefolding can triple a text.
_POWERS, _INVERSE_POWERS = (
    np.full(4 * _MAX_CHARS, pow(_MULTIPLIER, power, 2**64), np.uint64).cumprod()
    for power in (1, -1)
)
# News style spells these out.
_NUMBERS = _hashes("one two three four five six seven eight nine ten") >> np.uint64(48)
_IS_NUMBER = np.isin(np.arange(2**16), _NUMBERS)
QUOTE_MARK, _REPLY = _codes(_hashes("> re")).tolist()
