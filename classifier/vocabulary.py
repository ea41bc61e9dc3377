"""The words and two-word phrases of some texts, as a person would type them into a search box."""

import re
import unicodedata
from bisect import bisect
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize
from stopwordsiso import stopwords

from classifier.languages import Languages
from classifier.texts import MAX_CHARS, Text
from classifier.words import Terms, is_pair, words

_LEAST_LETTERS, _LEAST_UNSPACED = 3, 4
_SPELLED_FROM = 20
_MOST_CHARACTERS, _NEARLY_ALWAYS = 6, 0.8
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]+(?:@|://)[!-~]+", re.ASCII)
# Stems are 32-bit numbers, and a phrase is its first one shifted past its second.
_BITS = 32

_Keys = NDArray[np.uint64]


class Vocabulary:
    """A column for each stem and pair of stems that `least` of the texts have."""

    def __init__(self, texts: Sequence[Text], typical: Sequence[Text], least: int = 2) -> None:
        """The `typical` texts, one or more, say which languages matter."""
        languages = Languages(typical).known
        self._texts, self._stems = texts, _Stems(languages)
        rows = list(map(self._keys_of, texts))
        keys, spread = np.unique(np.concatenate(list(map(np.unique, rows))), return_counts=True)
        self._keys, self.spread = keys[spread >= least], spread[spread >= least]
        self.counts = self._count(rows)
        self.has = self.counts.sign().tocsc()
        self._first, self._last = np.divmod(self._keys, 2**_BITS)
        self.is_phrase = self._first > 0
        # Stop lists at their longest: "system" and "used" help to judge a text, not to find one.
        self._stop_words = stopwords([*languages, "en"])
        vague = [stem for word, stem in self._stems.items() if _is_vague(word, self._stop_words)]
        vague.append(0)
        self.searchable = ~(np.isin(self._first, vague) & np.isin(self._last, vague))

    def count(self, texts: Sequence[Text]) -> sparse.csr_array:
        return self._count(list(map(self._keys_of, texts)))

    def vectors(
        self, counts: sparse.csr_array, without: NDArray[np.bool_] | bool = False
    ) -> sparse.csr_array:
        """Sublinear tf-idf of the single words, at unit length."""
        rarity = np.log(len(self._texts) / self.spread) + 1
        return normalize(counts.log1p() * (rarity * ~(self.is_phrase | without))).tocsr()

    def rows(self, column: int) -> NDArray[np.int32]:
        """The texts that have it."""
        return np.asarray(self.has.indices[self.has.indptr[column] : self.has.indptr[column + 1]])

    def overlapping(self, term: str) -> NDArray[np.bool_]:
        """The columns that share a word with it."""
        own = self._keys_of(Text("", term))
        return np.isin(self._first, own) | np.isin(self._last, own)

    def spelled(self, column: int) -> str | None:
        """Its commonest form. None for words that only ever meet across a mark or a number, and
        for characters that make no word to search for.
        """
        forms: Counter[str] = Counter()
        first, last = int(self._first[column]), int(self._last[column])
        texts = [self._texts[row] for row in self.rows(column)[:_SPELLED_FROM]]
        for text in texts:
            written = " ".join(f"{text.title} . {text.body[:MAX_CHARS]}".lower().split())
            for before, word in pairwise(["", *_words(text)]):
                if self._stems[word] == last and not first:
                    forms[word] += 1
                elif self._stems[word] == last and self._stems[before] == first:
                    forms[f"{before} {word}"] += f"{before} {word}" in written
        form = max(+forms, key=forms.__getitem__, default=None)
        if not (form and is_pair(form)):
            return form
        word = _whole_word(form, texts)
        return None if word in self._stop_words or _is_fragment(word) else word

    def _keys_of(self, text: Text) -> _Keys:
        found = _words(text)
        stems = np.fromiter(map(self._stems.__getitem__, found), np.uint64)
        # Pairs of characters overlap, and come last.
        spaced = stems[: bisect(found, False, key=is_pair)]
        both = (spaced[:-1] > 0) & (spaced[1:] > 0) & (spaced[:-1] != spaced[1:])
        return np.append(stems[stems > 0], (spaced[:-1] << _BITS | spaced[1:])[both])

    def _count(self, rows: list[_Keys]) -> sparse.csr_array:
        keys = np.concatenate(rows)
        known = np.isin(keys, self._keys)
        texts = np.repeat(np.arange(len(rows)), list(map(len, rows)))
        places = (texts[known], np.searchsorted(self._keys, keys[known]))
        return sparse.csr_array((np.ones(known.sum()), places), (len(rows), len(self._keys)))


def _words(text: Text) -> list[str]:
    body = text.body[:MAX_CHARS]
    has_address = "@" in body or "://" in body
    return words(replace(text, body=_ADDRESS.sub("", body)) if has_address else text)


def _whole_word(part: str, texts: Sequence[Text]) -> str:
    """In a script without spaces: the part, and the characters that nearly always come with it."""
    written = "\n".join(f"{text.title}\n{text.body[:MAX_CHARS]}" for text in texts)
    while len(part) < _MOST_CHARACTERS and (count := written.count(part)) > 2:
        longer = Counter(re.findall(f"(?=(.{part}|{part}.))", written))
        whole = max(longer, key=longer.__getitem__, default="")
        if longer[whole] < _NEARLY_ALWAYS * count or not (is_pair(whole) and is_pair(whole[-2:])):
            break
        part = whole
    return part


def _is_fragment(word: str) -> bool:
    """Two or three ideographs make a word. As few letters seldom do, nor one that a mark starts."""
    letters = not any(unicodedata.name(char, "").startswith("CJK") for char in word)
    return letters and (len(word) < _LEAST_UNSPACED or unicodedata.category(word[0]) == "Mn")


def _is_vague(word: str, stop_words: Container[str]) -> bool:
    """An engine that stems takes "dos" for "do"."""
    short = word.isascii() and len(word) < _LEAST_LETTERS
    return short or word in stop_words or word.removesuffix("s") in stop_words


class _Stems(dict[str, int]):
    """Each word's stem in the first language, and 0 for a stop word of any."""

    def __init__(self, languages: Sequence[str]) -> None:
        self._languages = list(map(Terms, languages))

    def __missing__(self, word: str) -> int:
        terms = [language.of(word) for language in self._languages]
        self[word] = terms[0][0] if all(terms) else 0
        return self[word]
