"""The queries to start with, where there are examples and nothing else."""

from collections.abc import Iterable, Sequence

import numpy as np

from classifier.boilerplate import without_boilerplate
from classifier.texts import Example
from classifier.vocabulary import Vocabulary
from classifier.words import is_pair

_MOST_QUERIES = 5
_MOST_EXAMPLES = 200
_WORDS_TRIED = 100
# Tuned on every other task of `benchmarks.suggestions`, from the first: what an example counts for
# once a query fits it, and a single mention beside the logarithm of several.
_COVERED, _MENTION = 0.5, 0.1


def word_pairs(examples: Sequence[Example], without: str = "") -> list[str]:
    """Pairs of words that the relevant examples dwell on, until each example fits one.

    With no results to tell a common word from a telling one, a word alone would find too much.
    The words in `without` are not used.
    """
    wanted = [one for one in examples if one.relevant][-_MOST_EXAMPLES:]
    if not wanted:
        return []
    texts = without_boilerplate([one.text for one in wanted], [])
    refused = [one.text for one in examples if not one.relevant][-_MOST_EXAMPLES:]
    vocabulary = Vocabulary([*texts, *refused], texts, least=1)
    usable = vocabulary.searchable & ~vocabulary.is_phrase & ~vocabulary.overlapping(without)
    stress = np.log(vocabulary.counts[:, usable].toarray() + _MENTION).clip(0)
    stress, against = stress[: len(texts)], (stress[len(texts) :] > 0).sum(axis=0)
    stress *= 1 - against / (len(refused) + 1)
    ranked = np.argsort(-stress.sum(axis=0), kind="stable")[:_WORDS_TRIED]
    spelled = map(vocabulary.spelled, np.flatnonzero(usable)[ranked])
    kept = _distinct(zip(ranked, spelled, strict=True))
    best, words = np.array(list(kept), int), list(kept.values())
    one, other = np.triu_indices(len(best), 1)
    together = np.sqrt(stress[:, best[one]] * stress[:, best[other]])
    worth = np.ones(len(texts))
    queries: list[str] = []
    while len(queries) < _MOST_QUERIES and worth.max() == 1 and (gains := worth @ together).any():
        pair = gains.argmax()
        queries.append(f"{words[one[pair]]} {words[other[pair]]}")
        worth[together[:, pair] > 0] *= _COVERED
        together[:, pair] = 0
    return queries or words[:1]


def _distinct(ranked: Iterable[tuple[int, str | None]]) -> dict[int, str]:
    """In a script without spaces, several columns spell one word, or parts of it."""
    kept: dict[int, str] = {}
    for column, word in ranked:
        if word and not (
            is_pair(word) and any(word in one or one in word for one in kept.values())
        ):
            kept[column] = word
    return kept
