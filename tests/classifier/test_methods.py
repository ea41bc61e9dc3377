"""Each method against a case worked by hand, and against scikit-learn's contract."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.naive_bayes import ComplementNB
from sklearn.utils.estimator_checks import check_estimator

from classifier.hierarchy import dissimilarity, marked
from classifier.methods.bayes import ComplementBayes
from classifier.methods.blend import Blend
from classifier.methods.cascade import FisherCascade, Stage, walk
from classifier.methods.rules import RuleList
from classifier.methods.svm import Svm


# The checks' dense, unscaled points are not what the SVM's step limit is set for.
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("method", [Blend, ComplementBayes, FisherCascade, RuleList, Svm])
def test_a_method_is_a_scikit_learn_estimator(method):
    results = check_estimator(method(), on_skip=None, on_fail=None)
    assert len(results) > 50
    assert {
        one["check_name"]: one["exception"] for one in results if one["status"] == "failed"
    } == {}


def test_complement_bayes_weighs_the_other_classes_counts():
    # The complement of class 0 has the counts (1, 3), so θ = (2/6, 4/6).
    model = ComplementBayes(smoothing=1).fit([[4, 0], [1, 1], [0, 2]], [0, 1, 2])
    assert model.coef_[0] == pytest.approx(np.log([3, 1.5]) / np.log(4.5))
    assert model.predict([[3, 0], [0, 3]]).tolist() == [0, 2]


def test_complement_bayes_agrees_with_scikit_learns():
    chance = np.random.default_rng(0)
    counts, classes = chance.poisson(1, (60, 20)), chance.integers(4, size=60)
    theirs = ComplementNB(alpha=0.3, norm=True).fit(counts, classes)
    assert ComplementBayes().fit(counts, classes).coef_ == pytest.approx(theirs.feature_log_prob_)


def test_the_svm_minimises_the_squared_hinge():
    # w²/2 + 2(1 - w)² is least at w = 4/5.
    model = Svm().fit([[-1], [1]], [0, 1])
    assert (model.coef_[1, 0], model.intercept_[1]) == pytest.approx((0.8, 0), abs=0.01)


def test_the_default_scores_a_mixture_for_both_classes_and_a_stranger_for_none():
    # Each example is alone on its axis, so its weight is 1 / (1 + the shrinkage of 0.5).
    model = Blend().fit(np.eye(3)[:2], np.eye(2))
    scores = model.scores(sparse.csr_array([[1, 0, 0], [0.6, 0.8, 0], [0, 0, 1]]))
    assert scores == pytest.approx(np.array([[1, 0], [0.6, 0.8], [0, 0]]) / 1.5)


def test_the_cascade_starts_along_fishers_direction():
    # The scatter within the classes is [[40, 32], [32, 32]], and their means differ by (2, 0).
    # With 1 added to its diagonal, its inverse turns that difference to (33, -32).
    cloud = np.array([[3, 2], [1, 2], [-3, -2], [-1, -2]])
    points = np.vstack([cloud, cloud + np.array([2, 0])])
    model = FisherCascade(depth=1).fit(points, [0] * 4 + [1] * 4)
    direction = model.cascades_[1][0].direction
    assert direction / direction[0] == pytest.approx([1, -32 / 33], abs=0.001)


def test_a_cut_off_decides_and_the_doubtful_go_on():
    stages = [Stage(np.array([1, 0]), 0, -1, 1), Stage(np.array([0, 1]), 0, 0.5, 0.5)]
    points = sparse.csr_array([[2, -9], [-2, 9], [0.9, 0.4], [-0.9, 0.6]])
    assert walk(stages, points) == pytest.approx([2, -2, -0.1, 0.1])


def test_a_second_direction_learns_what_one_cannot():
    def sample(seed):
        points = np.random.default_rng(seed).uniform(-1, 1, (1000, 2))
        return points, np.where(abs(points[:, 0]) > 0.3, points[:, 0], points[:, 1]) > 0

    one, three = (FisherCascade(depth).fit(*sample(0)).score(*sample(1)) for depth in (1, 3))
    assert 1 - three < 0.7 * (1 - one)


def test_dissimilarity_is_by_the_documents_that_sets_cover():
    documents = [("a/x",), ("a/x", "b"), ("a/y",), ("b",)]
    others = [("a/x",), ("a",), ("a/y",), ("b",), ("a/x", "b"), ()]
    [errors] = dissimilarity([("a/x",)], others, documents)
    assert errors == pytest.approx([0, 1 / 3, 1, 2 / 3, 1 / 2, 1 / 2])


def rules(terms, classes, **options):
    names = sorted(set().union(*classes))
    model = RuleList(names, support=1, doubt=0, **options).fit(terms, marked(classes, names))
    return [(one.terms, one.classes, round(one.confidence, 3), one.decides) for one in model.rules_]


def test_near_misses_count_toward_a_rules_confidence():
    # `a` covers 7 documents, `a, b` 2, and `a, c` and `a, d` one each. So for the 7 with term 0,
    # `a` earns (3 + 2 * 2/7 + 2 * 1/7) / 7 = 27/49, where ordinary confidence is 3/7.
    classes = [("a",)] * 3 + [("a", "b")] * 2 + [("a", "c"), ("a", "d")] + [("e",)] * 8
    terms = [[1]] * 7 + [[0]] * 8
    assert rules(terms, classes) == [((0,), ("a",), 0.551, 7), ((), ("e",), 1, 8)]
    assert rules(terms, classes, near_misses=False)[0] == ((0,), ("a",), 0.429, 7)


def test_a_rule_takes_a_second_term_and_the_list_ends_where_the_default_does_as_well():
    terms = [[1, 1]] * 3 + [[1, 0]] * 2 + [[0, 1]] * 2 + [[0, 0]] * 3
    [(both, *first), default] = rules(terms, [("a",)] * 3 + [("b",)] * 7)
    assert (set(both), first, default) == ({0, 1}, [("a",), 1, 3], ((), ("b",), 1, 7))


def test_a_rule_that_is_wrong_about_what_it_really_decides_is_dropped():
    # Term 1 says `a` with confidence 4/5, but term 0 takes those four and leaves it a `b`.
    terms = [[1, 1, 0]] * 4 + [[1, 0, 0]] + [[0, 1, 0]] + [[0, 0, 1]] * 4 + [[0, 0, 0]] * 5
    classes = [("a",)] * 5 + [("b",)] * 4 + [("c",)] * 6
    assert [rule[0] for rule in rules(terms, classes, least_accuracy=0)] == [(0,), (1,), (2,), ()]
    assert [rule[0] for rule in rules(terms, classes)] == [(0,), (2,), ()]


def test_chance_words_do_not_make_a_rare_class_the_default():
    terms = np.random.default_rng(0).random((200, 100)) < 0.1
    classes = [("rare",) if has else ("common",) for has in terms[:, 0]]
    assert [rule[:2] for rule in rules(terms, classes)] == [((0,), ("rare",)), ((), ("common",))]


@pytest.mark.filterwarnings("error")
def test_a_direction_that_is_solved_early_stays_solved():
    X, members = np.eye(3)[[0, 1, 2] * 4], np.array([True, False, False] * 4)
    X[0] = 0
    for size in range(7, 13):
        assert (FisherCascade().fit(X[:size], members[:size]).predict(X) == members)[1:].all()
