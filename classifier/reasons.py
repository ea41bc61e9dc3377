"""A verdict's reasons, in words that a person would accept."""

from functools import cache
from itertools import pairwise
from textwrap import shorten

import numpy as np
from stopwordsiso import stopwords

from classifier.features import Counts, WordFeatures
from classifier.texts import Text
from classifier.vectors import Floats
from classifier.words import is_pair, words

_KEYWORDS, _LOOKED_AT = 5, 40
_NAME_CHARS = 80


class Keywords:
    """The words that move each text's score most, in one spelling for each stem."""

    def __init__(self, counts: Counts, features: WordFeatures) -> None:
        self._counts, self._columns = counts, features.stem_columns(counts)
        self._rarity = features.idf[self._columns]

    def of(self, at: int, weights: Floats, sign: int) -> tuple[str, ...]:
        """Those that move it up, or with a `sign` of -1, down."""
        numbers, times = self._counts.of_text(at)
        pulls = sign * weights[self._columns[numbers]] * self._rarity[numbers] * (1 + np.log(times))
        best = np.argsort(-pulls)[:_LOOKED_AT]
        dull, spelled = _dull(self._counts.languages[at]), self._counts.spelled
        ranked = sorted(
            (-pull, spelled[number], number)
            for pull, number in zip(pulls[best].tolist(), numbers[best].tolist(), strict=True)
            if pull > 0 and spelled[number] not in dull
        )
        chosen: dict[int, str] = {}
        for pull, word, number in ranked:
            # A word of a fifth of the leader's weight is there by chance as often as not.
            if len(chosen) < _KEYWORDS and pull < ranked[0][0] / 5:
                chosen.setdefault(self._columns[number], word)
        return _joined(list(chosen.values()), self._counts.texts[at])


def _joined(chosen: list[str], text: Text) -> tuple[str, ...]:
    """Overlapping pairs of characters put back together, as they stand in the text."""
    if not any(map(is_pair, chosen)):
        return tuple(chosen)
    runs: list[str] = []
    for before, word in pairwise(["", *words(text)]):
        if word in chosen and before in chosen and is_pair(word) and before[-1] == word[0]:
            runs[-1] += word[1]
        elif word in chosen:
            runs.append(word)
    longest = (max((run for run in runs if word in run), key=len) for word in chosen)
    return tuple(dict.fromkeys(longest))


def explain(relevant: bool, keywords: tuple[str, ...], nearest: Text | None) -> tuple[str, ...]:
    """`nearest` is the closest example on the same side as the verdict."""
    claim = "Like your examples" if relevant else "Unlike your examples"
    reasons = [f"{claim}: {', '.join(keywords)}" if keywords else claim]
    if nearest is not None:
        name = nearest.title or nearest.body[: 2 * _NAME_CHARS]
        short = shorten(name, _NAME_CHARS, placeholder="…").strip("…") or name[:_NAME_CHARS]
        kind = "Nearest example" if relevant else "Nearest irrelevant example"
        reasons.append(f"{kind}: {short}{'…' if len(name) > _NAME_CHARS else ''}")
    return tuple(reasons)


@cache
def _dull(language: str) -> frozenset[str]:
    return frozenset(stopwords(language))
