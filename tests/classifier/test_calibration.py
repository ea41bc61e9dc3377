import numpy as np
import pytest
from scipy.special import expit

from classifier.calibration import Evidence, calibrate
from classifier.texts import Strictness

STREAM = np.random.default_rng(0).standard_normal(2000)


def calibrated(brought=(), rated=(), answers=()):
    evidence = Evidence(STREAM, np.array(brought), 1, np.array(rated), np.array(answers, bool))
    return calibrate(evidence, Strictness.BALANCED)


def share_kept(calibration):
    return np.mean(calibration.probability(STREAM) >= calibration.cut)


@pytest.mark.parametrize("midpoint", [0, 1, 2])
def test_ratings_of_the_top_alone_give_true_probabilities(midpoint):
    truth = expit(2.5 * (STREAM - midpoint))
    shown = STREAM > 0
    answers = np.random.default_rng(1).random(len(STREAM)) < truth
    calibration = calibrated(rated=STREAM[shown], answers=answers[shown])
    assert np.abs(calibration.probability(STREAM) - truth).mean() < 0.02


def test_the_higher_the_examples_stand_above_the_stream_the_less_of_it_is_kept():
    spread = np.linspace(-1.5, 1.5, 10)
    all_alike, usual, far = (share_kept(calibrated(spread + lead)) for lead in (0, 1.5, 3.5))
    assert all_alike > 0.95
    assert 0.4 > usual > far > 0


def test_a_reader_who_only_says_no_does_not_empty_the_digest():
    assert share_kept(calibrated(rated=[2.0] * 50, answers=[False] * 50)) == share_kept(
        calibrated()
    )
