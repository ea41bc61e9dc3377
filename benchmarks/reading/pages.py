"""The saved pages, and the measure that each set's authors use."""

import gzip
import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

from w3lib.encoding import html_to_unicode

_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Page:
    html: str
    truth: dict[str, Any]


Extracted = Sequence[tuple[Page, str]]


def load(folder: Path) -> list[Page]:
    """In the order of their ids. The extractor was tuned on the first, the third and so on."""
    truths = json.loads((folder / "truth.json").read_bytes())
    return [Page(_html(folder / f"{name}.html.gz"), truths[name]) for name in sorted(truths)]


def _html(file: Path) -> str:
    return html_to_unicode(None, gzip.decompress(file.read_bytes()))[1]


def shingle_f1(extracted: Extracted) -> float:
    """F1 of the mean precision and the mean recall on runs of four words."""
    pairs = [(_shingles(text), _shingles(page.truth["text"])) for page, text in extracted]
    precision = mean((got & true).total() / got.total() for got, true in pairs if got)
    recall = mean((got & true).total() / true.total() for got, true in pairs if true)
    return 2 * precision * recall / (precision + recall)


def word_f1(extracted: Extracted) -> float:
    """The mean of the pages' F1 on lower-case words."""
    pairs = [(_words(text), _words(page.truth["text"])) for page, text in extracted]
    return mean(2 * (got & true).total() / (got.total() + true.total()) for got, true in pairs)


def snippet_f1(extracted: Extracted) -> float:
    """F1 on snippets that must, and must not, be in the text."""
    right = wrong = 0
    for page, text in extracted:
        flat = " ".join(text.split())
        wanted = [" ".join(snippet.split()) in flat for snippet in page.truth["with"]]
        unwanted = [" ".join(snippet.split()) in flat for snippet in page.truth["without"]]
        right += sum(wanted)
        wrong += wanted.count(False) + sum(unwanted)
    return 2 * right / (2 * right + wrong)


def _shingles(text: str) -> Counter[tuple[str, ...]]:
    words = _WORD.findall(text)
    starts = range(max(1, len(words) - 3)) if words else ()
    return Counter(tuple(words[at : at + 4]) for at in starts)


def _words(text: str) -> Counter[str]:
    return Counter(_WORD.findall(text.lower()))


MEASURES: dict[str, Callable[[Extracted], float]] = {
    "articles": shingle_f1,
    "mixed": word_f1,
    "multilingual": snippet_f1,
}
