"""Which language a text is in, erring toward those that the topic's examples are in."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import py3langid

from classifier.texts import Text

_SAMPLE_CHARS = 400
# In log-likelihood. Wrong guesses on titles and among dialects stayed under this, while nine in ten
# German texts of 80 characters led English by over 70.
_CLEAR_LEAD = 40


class Languages:
    def __init__(self, examples: Sequence[Text]) -> None:
        rankings = [_ranking(_sample(text)) for text in examples]
        self._chosen = lru_cache(5000)(lambda sample: _choose(_ranking(sample), self.known))
        votes: Counter[str] = Counter()
        for text, ranking in zip(examples, rankings, strict=True):
            votes[next(iter(ranking))] += len(_sample(text).encode())
        self.known = [votes.most_common(1)[0][0]]
        """The examples' languages, the commonest first."""
        for ranking in rankings:
            if (language := _choose(ranking, self.known)) not in self.known:
                self.known.append(language)

    def of(self, text: Text) -> str:
        if text.language in self.known and len(text.body) >= _SAMPLE_CHARS:
            return text.language
        return self._chosen(_sample(text))


def is_foreign(text: Text, languages: Sequence[str]) -> bool:
    """Whether a text is clearly in none of these languages."""
    return _choose(_ranking(_sample(text)), languages) not in languages


def _choose(ranking: dict[str, float], known: Sequence[str]) -> str:
    best, familiar = next(iter(ranking)), max(known, key=ranking.__getitem__)
    # zxx is no language at all, such as a table of numbers.
    clear = best != "zxx" and ranking[best] - ranking[familiar] > _CLEAR_LEAD
    return best if clear else familiar


def _ranking(sample: str) -> dict[str, float]:
    return dict(py3langid.rank(sample))


def _sample(text: Text) -> str:
    start = f"{text.title} {text.body[: 2 * _SAMPLE_CHARS]}"
    return " ".join(start.lower().split())[:_SAMPLE_CHARS]
