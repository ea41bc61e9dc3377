"""A verdict's reasons, in words that a person would accept."""

from collections import Counter
from functools import cache
from itertools import pairwise
from textwrap import shorten

import numpy as np
from stopwordsiso import stopwords

from classifier.features import Bag, WordFeatures
from classifier.texts import Text
from classifier.vectors import Floats
from classifier.words import is_pair

_KEYWORDS = 5
_NAME_CHARS = 80


def weightiest(bag: Bag, features: WordFeatures, weights: Floats, sign: int) -> tuple[str, ...]:
    """The words that move a score most, up or down by `sign`, in one spelling for each stem."""
    counts = Counter(bag.words)
    spelled = [word for word, _ in counts.most_common() if word not in _dull(bag.language)]
    columns = features.stem_columns(Bag(bag.language, spelled))
    pull = (
        sign
        * weights[columns]
        * features.idf_[columns]
        * (1 + np.log([counts[w] for w in spelled]))
    )
    chosen: dict[int, str] = {}
    for at in np.argsort(-pull):
        # A word of a fifth of the leader's weight is there by chance as often as not.
        if len(chosen) == _KEYWORDS or pull[at] <= max(0, pull.max() / 5):
            break
        chosen.setdefault(columns[at], spelled[at])
    return _joined(list(chosen.values()), bag)


def _joined(chosen: list[str], bag: Bag) -> tuple[str, ...]:
    """Overlapping pairs of characters put back together, as they stand in the text."""
    if not any(map(is_pair, chosen)):
        return tuple(chosen)
    runs: list[str] = []
    for before, word in pairwise(["", *bag.words]):
        if word in chosen and before in chosen and is_pair(word) and before[-1] == word[0]:
            runs[-1] += word[1]
        elif word in chosen:
            runs.append(word)
    longest = (max((run for run in runs if word in run), key=len) for word in chosen)
    return tuple(dict.fromkeys(longest))


def explain(relevant: bool, words: tuple[str, ...], nearest: Text | None) -> tuple[str, ...]:
    """`nearest` is the closest example on the same side as the verdict."""
    claim = "Like your examples" if relevant else "Unlike your examples"
    reasons = [f"{claim}: {', '.join(words)}" if words else claim]
    if nearest is not None:
        name = nearest.title or nearest.body[: 2 * _NAME_CHARS]
        short = shorten(name, _NAME_CHARS, placeholder="…").strip("…") or name[:_NAME_CHARS]
        kind = "Nearest example" if relevant else "Nearest irrelevant example"
        reasons.append(f"{kind}: {short}{'…' if len(name) > _NAME_CHARS else ''}")
    return tuple(reasons)


@cache
def _dull(language: str) -> frozenset[str]:
    return frozenset(stopwords(language))
