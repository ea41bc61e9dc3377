"""The passage of a document that best shows why it matched."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

MAX_PASSAGE_CHARS = 260
_SEARCHED_CHARS = 10_000
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-z])|(?<=[.!?][\"”])\s+|(?<=[。！？])")
_ENDING = re.compile(r"(?<=\w{4})(ies|ing|e[ds]|[esy])$")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u9fff]")


@dataclass(frozen=True)
class Piece:
    text: str
    marked: bool = False


def passage(text: str, keywords: Iterable[str]) -> list[Piece]:
    """The sentences with the most keywords, the earliest among equals, with those marked."""
    pattern = re.compile("|".join(map(_inflected, filter(None, keywords))) or "(?!)", re.IGNORECASE)
    content = " ".join(text[:_SEARCHED_CHARS].split())
    starts = [0, *(end.end() for end in _SENTENCE_END.finditer(content))]

    def variety(sentence: tuple[int, int]) -> int:
        start, end = sentence[0], sentence[0] + MAX_PASSAGE_CHARS
        if not pattern.search(content, *sentence):
            return 0
        return len({match.lastindex for match in pattern.finditer(content, start, end)})

    start, _ = max(pairwise([*starts, len(content)]), key=variety)
    chosen = _excerpt(content, start, starts)
    edges = [0, *(edge for match in pattern.finditer(chosen) for edge in match.span()), len(chosen)]
    pieces = (Piece(chosen[edges[at] : edges[at + 1]], at % 2 == 1) for at in range(len(edges) - 1))
    return [piece for piece in pieces if piece.text]


def _excerpt(content: str, start: int, starts: list[int]) -> str:
    """Whole sentences if they fill half the room; else cut at a word."""
    end = start + MAX_PASSAGE_CHARS
    if end >= len(content):
        return content[start:]
    whole = max(at for at in starts if at <= end + 1)
    if whole - start > MAX_PASSAGE_CHARS / 2:
        return content[start:whole].rstrip()
    space = content.rfind(" ", end - 30, end)
    return content[start : space if space > 0 else end].rstrip(",;:") + "…"


def _inflected(keyword: str) -> str:
    if _UNSPACED.search(keyword):
        return f"({re.escape(keyword)})"
    ending = r"\w{0,3}" if len(keyword) > 4 else "s?"
    return rf"((?<!\w){re.escape(_ENDING.sub('', keyword))}{ending}(?!\w))"
