"""The decisions that screening tools and people write beside a reference."""

import re
from collections.abc import Collection

from crawler import text
from crawler.errors import ReadError
from crawler.inputs.columns import Fields, Role

_ZEROS = r"([.,]0+)?(e\+0+)?"
_WORDS = {
    True: rf"[1１]{_ZEROS}|[yix✓]|yes|true|ja|oui|s[ií]|wahr|vrai"
    r"|(relevant|includ\w*|accept(ed)?)\b.*",
    False: rf"[0０]{_ZEROS}|[ne]|no|false|nein|non|falsch|faux"
    r"|(irrelevant|not.(relevant|includ)|exclud)\w*\b.*|reject(ed)?\b.*",
    None: rf"-1{_ZEROS}|[?-]|maybe|unsure|unclear|undecided|unscreened|pending|not.seen|n/?a|nan",
}
_MEANINGS = {answer: re.compile(words, re.IGNORECASE) for answer, words in _WORDS.items()}
_PLAIN = re.compile(r"(in|ex)cluded?|(ir|not )?relevant", re.IGNORECASE)
_ASREVIEW = re.compile(r"ASReview_(relevant|irrelevant|not_seen)")
_RAYYAN = re.compile(r'=>\s*"?(Included|Excluded|Maybe|true|false)')


def are_votes(labels: Collection[str]) -> bool:
    """Whether distinct labels are decisions rather than subtopics. One may be a slip of the pen."""
    count = sum(any(words.fullmatch(label) for words in _MEANINGS.values()) for label in labels)
    return 2 * count > len(labels)


def is_plain_vote(word: str) -> bool:
    """Whether it can be nothing else, in a column of any name or as a sheet's."""
    return _PLAIN.fullmatch(word.strip()) is not None


def opposite(word: str) -> str:
    """Of a cell in a column that marks what is excluded."""
    return "no" if _MEANINGS[True].fullmatch(word) or is_plain_vote(word) else "yes"


def votes(fields: Fields) -> list[str]:
    """The words in a decision column, or else those that ASReview and Rayyan put in notes."""
    notes = " ".join(fields.get(Role.NOTES, ()))
    reviews = notes.partition("RAYYAN-INCLUSION")[2]
    return fields.get(Role.DECISION) or _ASREVIEW.findall(notes) + _RAYYAN.findall(reviews)


def decision(words: list[str]) -> bool | None:
    """None unless the votes agree."""
    answers = set(map(_meaning, words))
    return answers.pop() if len(answers) == 1 else None


def _meaning(word: str) -> bool | None:
    for answer, words in _MEANINGS.items():
        if words.fullmatch(word):
            return answer
    raise ReadError(f'its decision "{text.title(word)[:40]}" is unclear; write yes, no or nothing')
