"""Groups of hits that none of a topic's subtopics accounts for."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from classifier.survey import Survey
from classifier.vocabulary import Vocabulary

_NAME_WORDS = 3
_LEAST_HITS, _LEAST_SHARE, _MOST_SHARE = 5, 0.05, 0.85
# The rest were tuned on half of the tasks of `benchmarks.suggestions` that have several subtopics.
_DIMENSIONS, _MOST_GROUPS = 10, 8
# The F1 of a group's best word, taken as a search for the group among the hits.
_LEAST_FIT = 0.5
# How much a group's size counts beside that fit, as an exponent.
_SIZE = 0.25
# The share of a subtopic's examples, or of its own texts, that a group may have in common.
_STRAY = 0.25

_Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Cluster:
    words: list[str]
    """Those that best tell it from the other hits."""
    rows: list[int]
    """Of the survey, the most typical first."""


def clusters(survey: Survey) -> Iterator[Cluster]:
    """Large and easily named ones first. No text is in two."""
    rows, vocabulary = np.flatnonzero(survey.relevant), survey.vocabulary
    if len(rows) < 2 * _LEAST_HITS or not vocabulary.searchable.any():
        return
    counts = vocabulary.counts[rows]
    has = counts.sign()
    vectors = vocabulary.vectors(counts, without=has.sum(axis=0) < 2)
    filed = [survey.subtopics[row] if survey.given[row] else () for row in rows]
    known = [np.array([name in paths for paths in filed]) for name in set(chain(*filed))]
    groups = [group for group in _groups(vectors) if _is_new(group, known)]
    fitted = [(group, _fit(group, has) * vocabulary.searchable) for group in groups]
    taken = np.zeros(len(rows), bool)
    for group, fit in sorted(fitted, key=lambda one: -one[1].max() * one[0].mean() ** _SIZE):
        if fit.max() < _LEAST_FIT or taken[group].mean() >= _STRAY:
            continue
        own = group & ~taken
        if words := _name(vocabulary, fit * np.sqrt(own @ counts.log1p())):
            taken |= own
            likeness = vectors[own] @ (vectors[own].mean(axis=0) - vectors[~own].mean(axis=0))
            yield Cluster(words, rows[own][np.argsort(-likeness, kind="stable")].tolist())


def _groups(vectors: sparse.csr_array) -> list[_Mask]:
    """Nothing says how many there are, so these are k-means' for every small k."""
    size = vectors.shape[0]
    groups = []
    with threadpool_limits(1), warnings.catch_warnings():
        # Fewer distinct texts than groups are no fault.
        warnings.simplefilter("ignore", ConvergenceWarning)
        directions, lengths, _ = randomized_svd(vectors, _DIMENSIONS, random_state=0)
        points = normalize((directions - directions.mean(axis=0)) * lengths)
        for count in range(2, min(_MOST_GROUPS, size // _LEAST_HITS) + 1):
            labels = KMeans(count, n_init=3, random_state=0).fit_predict(points)
            groups += [labels == label for label in range(count)]
    least = max(_LEAST_HITS, _LEAST_SHARE * size)
    return [group for group in groups if least <= group.sum() <= _MOST_SHARE * size]


def _fit(group: _Mask, has: sparse.csr_array) -> NDArray[np.floating]:
    """Of each word that is over twice as common in the group as outside it."""
    inside, outside = group @ has, ~group @ has
    marked = inside / group.sum() > 2 * outside / (~group).sum()
    return np.asarray(marked * 2 * inside / (inside + outside + group.sum()))


def _is_new(group: _Mask, known: list[_Mask]) -> bool:
    """Whether it has, of each subtopic's examples, no more than a stray one."""
    return all(group[examples].mean() < _STRAY for examples in known)


def _name(vocabulary: Vocabulary, fit: NDArray[np.floating]) -> list[str]:
    words: list[str] = []
    while len(words) < _NAME_WORDS and fit.any():
        column = int(fit.argmax())
        fit[column] = 0
        if spelled := vocabulary.spelled(column):
            words.append(spelled)
            fit[vocabulary.overlapping(spelled)] = 0
    return words
