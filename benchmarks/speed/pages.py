"""Any number of distinct pages, made from the saved ones."""

import random
import re
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

from benchmarks.reading.pages import MEASURES, load

_MARKUP_OR_WORD = re.compile(
    r"<(script|style)\b.*?</\1|<!--.*?-->|<[^>]*>|&\w+;|(?P<word>[^\W\d_]{5,})",
    re.DOTALL | re.IGNORECASE,
)


@dataclass(frozen=True)
class _Template:
    parts: list[bytes]
    """The odd ones are the longer words of the page's text."""
    kin: range
    """The pages of its own set."""


class Pages:
    """Each keeps a saved page's markup, and takes every other long word from a second one."""

    def __init__(self, folder: Path) -> None:
        self._templates: list[_Template] = []
        for name in MEASURES:
            saved, first = load(folder / name), len(self._templates)
            kin = range(first, first + len(saved))
            self._templates += [_Template(_split(page.html), kin) for page in saved]

    def html(self, number: int) -> bytes:
        chance, own = random.Random(number), self._templates[number % len(self._templates)]
        words = self._templates[chance.choice(own.kin)].parts[1::2] or [b"%d" % number]
        start, parts = chance.randrange(len(words)), own.parts.copy()
        borrowed = cycle(words[start:] + words[:start])
        parts[1::4] = [next(borrowed) for _ in parts[1::4]]
        return b"".join(parts)


def _split(html: str) -> list[bytes]:
    spans = (found.span() for found in _MARKUP_OR_WORD.finditer(html) if found["word"])
    cuts = [0, *(at for span in spans for at in span), len(html)]
    return [html[cuts[at] : cuts[at + 1]].encode(errors="replace") for at in range(len(cuts) - 1)]
