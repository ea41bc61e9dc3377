"""Tells a real change to a page's main text from a new date, counter or advert."""

import re

from crawler import text

_RUN_WORDS = 4
# Datelines, counters, captions and links to other stories are shorter, or are no sentences.
_MIN_WORDS = 12
_SENTENCE = re.compile(r"[.!?。！？؟।][\"'”’»)\]]*(\s|$)|[。！？]")
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")
_LABELLED = re.compile(
    r"\W*(ad|advert\w*|sponsored( \w+)?|promot\w+|anzeige|werbung|publici\w+|реклама|广告|see also"
    r"|related( \w+)?|read (more|also|next))\s*[:：|–—\])-]|(sponsored by|subscribe|sign up)\b",
    re.IGNORECASE,
)
# Worth telling, however short.
_AMENDMENT = re.compile(r"\b(retract(ed|ion)|withdrawn|correction|erratum)\b", re.IGNORECASE)


def new_passages(old: str, new: str) -> list[str]:
    """Of each paragraph, the sentences that say what the old text does not."""
    known = set(_runs(old))
    found = []
    for paragraph in new.splitlines():
        if _LABELLED.match(paragraph) or not _SENTENCE.search(paragraph):
            continue
        fresh = [one for one in _BETWEEN_SENTENCES.split(paragraph) if _is_new(one, known)]
        if len(_words(passage := " ".join(fresh))) >= _MIN_WORDS or _AMENDMENT.search(passage):
            found.append(passage)
    return found


def _is_new(sentence: str, known: set[tuple[str, ...]]) -> bool:
    runs = _runs(sentence)
    return sum(run not in known for run in runs) > 0.7 * len(runs) > 0


def _runs(content: str) -> list[tuple[str, ...]]:
    words = _words(content)
    return list(zip(*(words[start:] for start in range(_RUN_WORDS)), strict=False))


def _words(content: str) -> list[str]:
    return text.words(re.sub(r"\d+", "", content))
