"""Guesses the classes of the pages that a page links to, from their addresses alone."""

import re
from collections.abc import Sequence

from sklearn.feature_extraction.text import HashingVectorizer

from classifier.hierarchy import Classes, marked
from classifier.methods.scorer import compact
from classifier.methods.svm import Svm
from classifier.texts import Text

_PART = re.compile(r"[^\W\d_]+|\d+|[~?]")
_BUCKETS = 2**16


class LinkClasses:
    """Learns from the examples' own addresses. With none, it gives no tokens."""

    def __init__(self, texts: Sequence[Text], classes: Sequence[Classes]) -> None:
        known = [(text.url, one) for text, one in zip(texts, classes, strict=True) if text.url]
        self._names = sorted({name for _, one in known for name in one})
        self._hash = HashingVectorizer(analyzer=_parts, n_features=_BUCKETS).transform
        self._svm = Svm()
        if self._names:
            addresses, given = zip(*known, strict=True)
            self._svm.learn(compact(self._hash(addresses)), marked(given, self._names))
            self._svm.coef_ = self._svm.coef_.copy(order="F")

    def __call__(self, text: Text) -> list[str]:
        if not (self._names and text.links):
            return []
        best = self._svm.scores(compact(self._hash(text.links))).argmax(axis=1)
        return [f"link to {self._names[at]}" for at in best]


def _parts(address: str) -> list[str]:
    """The address's words, and again those of its last two steps, which say most about a page."""
    steps = re.sub(r"\d", "0", address.lower()).partition("://")[2].split("/")
    ending = [f"{back} {part}" for back in (1, 2) for part in _PART.findall(steps[-back:][0])]
    return [*_PART.findall(" ".join(steps)), *ending, f"depth {len(steps)}", f"last {steps[-1]}"]
