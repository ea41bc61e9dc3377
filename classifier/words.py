"""Text as words, and words as the numbers of their stems."""

import re
from zlib import crc32

import numpy as np
import Stemmer
from numpy.typing import NDArray
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from classifier.texts import Text

MAX_CHARS = 10_000
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_SPACED_WORD = re.compile(rf"[^\W\d_{_UNSPACED}][^\W_{_UNSPACED}]+")
_UNSPACED_PAIR = re.compile(rf"(?=([{_UNSPACED}]{{2}}))")


def words(text: Text) -> list[str]:
    """Lower-case words less stop words, with the title's twice. Unspaced scripts give pairs."""
    content = f"{text.title}\n{text.title}\n{text.body[:MAX_CHARS]}".lower()
    found = [word for word in _SPACED_WORD.findall(content) if word not in ENGLISH_STOP_WORDS]
    return found if content.isascii() else found + _UNSPACED_PAIR.findall(content)


class Stems(dict[str, int]):
    """Each word's stem as a 32-bit number, worked out once."""

    def __init__(self) -> None:
        self._stemmer = Stemmer.Stemmer("english", 0)

    def __missing__(self, word: str) -> int:
        self[word] = crc32(self._stemmer.stemWord(word).encode())
        return self[word]

    def of(self, words: list[str]) -> NDArray[np.uint64]:
        return np.fromiter(map(self.__getitem__, words), np.uint64, len(words))
