"""Text as words, and words as the terms that the filter counts, in any language."""

import re
import unicodedata
from zlib import crc32

import Stemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from stopwordsiso import stopwords

from classifier.texts import Text

MAX_CHARS = 10_000
_TITLE_WEIGHT = 3
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# Vowel signs and accents that `\w` leaves out.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u0652\u0900-\u0963\u0966-\u0dff"
_ASCII_WORD = re.compile(r"[a-z][a-z0-9]+")
_SPACED_WORD = re.compile(rf"[^\W\d_{_UNSPACED}](?:[^\W_{_UNSPACED}]|[{_MARKS}])+")
_UNSPACED_PAIR = re.compile(rf"(?=([{_UNSPACED}]{{2}}))")
_STEM_LIKE_CHARS = 4


def words(text: Text) -> list[str]:
    """Lower-case words, the weightier ones repeated. Unspaced scripts give pairs of characters."""
    parts = [text.title] * _TITLE_WEIGHT + [text.emphasis, text.body[:MAX_CHARS]]
    content = unicodedata.normalize("NFKC", "\n".join(parts)).lower()
    if content.isascii():
        return _ASCII_WORD.findall(content)
    return _SPACED_WORD.findall(content) + _UNSPACED_PAIR.findall(content)


def is_pair(word: str) -> bool:
    return _UNSPACED_PAIR.match(word) is not None


class Terms:
    """A language's way from a word to its terms, as 32-bit numbers. The first is its stem's."""

    def __init__(self, language: str) -> None:
        self._known: dict[str, list[int]] = {}
        # The English list of stopwordsiso would take such words as "research" and "system".
        self._stop_words = ENGLISH_STOP_WORDS if language == "en" else stopwords(language)
        try:
            self._stemmer = Stemmer.Stemmer(language, 0)
        except KeyError:
            self._stemmer = None

    def of(self, word: str) -> list[int]:
        if word not in self._known:
            terms = [] if word in self._stop_words else self._terms(word)
            self._known[word] = [crc32(term.encode()) for term in terms]
        return self._known[word]

    def _terms(self, word: str) -> list[str]:
        if is_pair(word):
            return [word, word[0]]
        if self._stemmer is None:
            padded = f" {word} "
            starts = range(len(padded) - _STEM_LIKE_CHARS + 1)
            return [word, *(padded[at : at + _STEM_LIKE_CHARS] + "-" for at in starts)]
        # A word's start joins the derivations and compounds that a stemmer leaves apart.
        return [self._stemmer.stemWord(word), word[:_STEM_LIKE_CHARS] + "-"]
