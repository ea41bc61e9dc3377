"""Turns scores into probabilities, and chooses the cut.

The probability is taken to be a logistic curve of the score. Its slope and midpoint are inferred
on a grid, from a prior tuned on half of the alert tasks and from three kinds of evidence:

- Examples that the user brought are a fair sample of what is relevant. Where they score, against
  the stream, tells how much of the stream is relevant.
- Ratings are of what a digest showed, so they are no such sample. But how often a document of a
  given score gets a yes does not depend on why it was shown.
- A stream that falls cleanly in two, with the examples on one side, is relevant on that side.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, log_expit, softmax

from classifier.texts import Strictness
from classifier.vectors import Floats

_SLOPES = np.geomspace(0.5, 8, 13)[:, None, None]
_MIDPOINTS = np.linspace(-5, 7, 61)[None, :, None]
_SCORES = np.linspace(-8, 12, 201)

# The β of the F-measure that the cut maximises (how much more recall counts than precision),
# and the share of the relevant documents that it must expect to keep once there are ratings.
_AIMS = {
    Strictness.FEWER: (0.6, 0.0),
    Strictness.BALANCED: (1.1, 0.83),
    Strictness.MISS_NOTHING: (4.0, 0.97),
}
# However poor the stream, the best of it is no hit below this probability (at β = 1).
_LEAST_CUT = 0.1
# The share of the variance that lies between two clean groups. Halving a bell curve gives 0.64.
_CLEAN, _LEAST_TO_SPLIT = 0.85, 4
# From this size a stream has a mean and a spread of its own.
_LARGE_STREAM = 30
_ENOUGH_EXAMPLES = 12


@dataclass(frozen=True)
class Calibration:
    scores: Floats
    curve: Floats
    cut: float

    def probability(self, scores: Floats) -> Floats:
        return np.asarray(np.interp(scores, self.scores, self.curve))


@dataclass(frozen=True)
class Evidence:
    """Scores, the examples' held out."""

    stream: Floats
    brought: Floats
    """Of the relevant examples that the user brought."""
    fairness: float
    """From 0 to 1: how far those can pass for a sample of the stream's relevant documents."""
    rated: Floats
    answers: NDArray[np.bool_]


def calibrate(evidence: Evidence, strictness: Strictness) -> Calibration:
    stream, brought, unit = evidence.stream, evidence.brought, 1.0
    if _stand_apart(stream, brought, evidence.answers.any()):
        brought = brought - (brought.mean() - stream.max())
        unit = max(float(stream.std()), 1e-3) if len(stream) >= _LARGE_STREAM else unit
    # In a small stream the examples pull the mean their way, and a hit too many costs little.
    origin = stream.mean() if 0 < len(stream) < _LARGE_STREAM or unit != 1 else 0
    stream, brought, rated = ((part - origin) / unit for part in (stream, brought, evidence.rated))

    # Two or three examples may each stand for another side of the topic, and so score low.
    # And no collection is a truly fair sample, so a large one is no more telling than a dozen.
    trust = evidence.fairness * min(len(brought), _ENOUGH_EXAMPLES) / (len(brought) + 1)
    belief = _prior() + trust * _fair_sample(stream, brought) + _ratings(rated, evidence.answers)
    belief += _clean_split(stream, np.append(brought, rated[evidence.answers]))
    curve = (softmax(belief)[..., None] * expit(_logits(_SCORES))).sum(axis=(0, 1))
    beta, recall = _AIMS[strictness]
    # Each yes makes the filter surer of the top of the ranking. That must not cost the rest.
    yeses = evidence.answers.sum()
    cut = _cut(np.interp(stream, _SCORES, curve), beta, recall * yeses / (yeses + 1))
    return Calibration(origin + unit * _SCORES, curve, cut)


def _stand_apart(stream: Floats, brought: Floats, said_yes: bool | np.bool_) -> bool:
    """Whether the examples outscore the whole stream for something that they alone share, such as a
    site's boilerplate, rather than because nothing in it is relevant.
    """
    if not len(stream) or not len(brought) or brought.mean() <= stream.max():
        return False
    low = np.quantile(stream, 0.25)
    return bool(said_yes or stream.max() - low > 0.3 * (brought.mean() - low))


def _logits(scores: Floats) -> Floats:
    return np.asarray(_SLOPES * (scores - _MIDPOINTS))


def _prior() -> Floats:
    """As a rule a fifth of the stream is relevant. Now and then, all of it is."""

    def bell(values: Floats, mean: float, deviation: float) -> Floats:
        return np.asarray(np.exp(-0.5 * ((values - mean) / deviation) ** 2) / deviation)

    midpoints = bell(_MIDPOINTS, 1.3, 0.55) + 0.1 * bell(_MIDPOINTS, -2.5, 1.5)
    return np.asarray(np.log(bell(np.log(_SLOPES), np.log(2), 0.25) * midpoints)[..., 0])


def _fair_sample(stream: Floats, brought: Floats) -> Floats:
    """The log-likelihood that relevant documents picked from the stream score as these do."""
    sample = np.quantile(stream, np.linspace(0.005, 0.995, 100)) if len(stream) > 100 else stream
    others = expit(_logits(sample)).sum(axis=2, keepdims=True) * len(stream) / max(1, len(sample))
    own = log_expit(_logits(brought))
    return np.asarray((own - np.log(others + np.exp(own) + 1e-300)).sum(axis=2))


def _ratings(rated: Floats, answers: NDArray[np.bool_]) -> Floats:
    # A reader who only ever says yes, or only no, tells nothing about how often the other is due.
    rarer = min(answers.sum(), (~answers).sum())
    likelihood = log_expit(_logits(rated) * np.where(answers, 1, -1)).sum(axis=2)
    return np.asarray(rarer / (rarer + 2) * likelihood)


def _clean_split(stream: Floats, relevant: Floats) -> Floats | float:
    if len(stream) < _LEAST_TO_SPLIT or not len(relevant):
        return 0
    ordered, below = np.sort(stream), np.arange(1, len(stream))
    sums = np.cumsum(ordered)[:-1]
    lower, upper = sums / below, (ordered.sum() - sums) / below[::-1]
    between = below * below[::-1] * ((upper - lower) / len(stream)) ** 2
    at = between.argmax()
    # How far each example is from the lower group to the upper. Far past it, it is in neither.
    way = (relevant - lower[at]) / max(upper[at] - lower[at], 1e-6)
    if between[at] < _CLEAN * stream.var() or np.quantile(way, 0.25) < 0.5 or way.mean() > 2:
        return 0
    return _ratings(np.repeat([lower[at], upper[at]], 10), np.repeat([False, True], 10))


def _cut(probabilities: Floats, beta: float, least_recall: float) -> float:
    """The F-measure is greatest when all is kept whose probability is over F / (1 + β²)."""
    best_first = np.sort(probabilities)[::-1]
    found, wanted = np.cumsum(best_first), best_first.sum()
    for_f = (found / (beta**2 * wanted + np.arange(1, len(found) + 1))).max(initial=0)
    for_recall = best_first[found >= least_recall * wanted].max(initial=0)
    return float(max(min(for_f, for_recall), 2 * _LEAST_CUT / (1 + beta**2)))
