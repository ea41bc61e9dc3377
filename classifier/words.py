"""Text as words, and words as the terms that the filter counts, in any language."""

import re
import unicodedata
from zlib import crc32

import numpy as np
import Stemmer
from numpy.typing import NDArray
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from stopwordsiso import stopwords

from classifier.texts import MAX_CHARS, Text

_TITLE_WEIGHT = 3
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# Vowel signs and accents that `\w` leaves out.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u0652\u0900-\u0963\u0966-\u0dff"
_UNSPACED_PAIR = re.compile(rf"(?=([{_UNSPACED}]{{2}}))")
_LETTER, _FOLLOWER, _UNSPACED_ONE = 1, 2, 3
_STEM_LIKE_CHARS = 4


def words(text: Text) -> list[str]:
    """Lower-case words, the weightier ones repeated. Unspaced scripts give pairs of characters."""
    parts = [text.title] * _TITLE_WEIGHT + [text.emphasis, text.body[:MAX_CHARS]]
    content = unicodedata.normalize("NFKC", "\n".join(["", *parts, ""])).lower()
    # On all characters at once, which is several times quicker than a regular expression.
    points = np.frombuffer(content.encode("utf-32-le", "replace"), "<u4")
    kinds = _KINDS.take(points, mode="clip")
    # A word starts with a letter, and has two characters or more.
    last_other = np.maximum.accumulate(np.arange(len(kinds)) * (kinds != _FOLLOWER))
    kept = kinds[last_other] == _LETTER
    kept[1:-1] &= kept[:-2] | kept[2:]
    found = np.where(kept, points, np.uint32(ord(" "))).tobytes().decode("utf-32-le").split()
    return found + _UNSPACED_PAIR.findall(content) if _UNSPACED_ONE in kinds else found


def _kinds() -> NDArray[np.uint8]:
    """Of each character in the four planes of Unicode that have letters."""
    every = np.arange(2**18, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    kinds = np.zeros(len(every), np.uint8)
    members = {_FOLLOWER: rf"\d{_MARKS}", _LETTER: r"^\W\d_", _UNSPACED_ONE: _UNSPACED}
    for kind, listed in members.items():
        for stretch in re.finditer(f"[{listed}]+", every):
            kinds[slice(*stretch.span())] = kind
    return kinds


_KINDS = _kinds()


def is_pair(word: str) -> bool:
    return _UNSPACED_PAIR.match(word) is not None


class Terms:
    """A language's way from a word to its terms, as 32-bit numbers. The first is its stem's."""

    def __init__(self, language: str) -> None:
        # The English list of stopwordsiso would take such words as "research" and "system".
        self._stop_words = ENGLISH_STOP_WORDS if language == "en" else stopwords(language)
        try:
            self._stemmer = Stemmer.Stemmer(language, 0)
        except KeyError:
            self._stemmer = None

    def of(self, word: str) -> list[int]:
        if word in self._stop_words:
            return []
        if not word.isascii() and is_pair(word):
            terms = [word, word[0]]
        elif self._stemmer:
            # A word's start joins the derivations and compounds that a stemmer leaves apart.
            terms = [self._stemmer.stemWord(word), word[:_STEM_LIKE_CHARS] + "-"]
        else:
            padded = f" {word} "
            starts = range(len(padded) - _STEM_LIKE_CHARS + 1)
            terms = [word, *(padded[at : at + _STEM_LIKE_CHARS] + "-" for at in starts)]
        return list(map(crc32, map(str.encode, terms)))
