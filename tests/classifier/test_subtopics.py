import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.hierarchy import lineage
from classifier.model import Model
from classifier.sorter import choose
from classifier.texts import Example, Feature, Method, Text
from tests.support.stories import VOCABULARY, story


def text(*kinds, number=900):
    return Text("", " ".join(story(kind, number).text for kind in kinds))


def examples(kind, *subtopics, each=5, first=100, **marks):
    marks.setdefault("relevant", True)
    return [
        Example(text(kind, number=first + n), subtopics=subtopics, **marks) for n in range(each)
    ]


STREAM = [text(kind, number=number) for kind in VOCABULARY for number in range(10)]
THREE = examples("cars", "cars") + examples("habitat", "wild") + examples("football", "sport")


def sorted_into(taught, *texts, **options):
    return [set(one.subtopics) for one in Model(taught, STREAM, **options).judge(texts)]


def test_a_document_gets_every_subtopic_that_fits():
    assert sorted_into(THREE, text("cars"), text("cars", "football")) == [
        {"cars"},
        {"cars", "sport"},
    ]


def test_a_document_that_fits_no_subtopic_gets_none():
    assert sorted_into(THREE[:10], text("football")) == [set()]


def test_one_example_starts_a_subtopic_and_leaves_the_others_alone():
    taught = THREE[:10] + examples("football", "sport", each=1)
    found = sorted_into(taught, text("cars"), text("habitat"), text("football"))
    assert found == [{"cars"}, {"wild"}, {"sport"}]


def test_one_example_starts_the_first_subtopic():
    taught = examples("habitat", each=10) + examples("cars", "cars", each=1)
    assert sorted_into(taught, text("cars"), text("habitat")) == [{"cars"}, set()]


def test_unfiled_examples_are_other_only_where_they_fit_no_subtopic():
    taught = THREE[:10] + examples("football") + examples("cars", each=30, first=200, rated=True)
    verdicts = Model(taught, STREAM).judge([text("cars"), text("football")])
    assert [(one.relevant, one.subtopics) for one in verdicts] == [(True, ("cars",)), (True, ())]


def test_a_parent_scores_at_least_as_high_as_its_children():
    taught = examples("habitat", "wild/home") + examples("hunting", "wild/food") + THREE[:5]
    [verdict] = Model(taught, STREAM).judge([text("hunting")])
    scores = verdict.subtopic_scores
    assert verdict.subtopics == ("wild/food",)
    assert scores["wild"] >= scores["wild/food"] > 0.5 > scores["wild/home"] + scores["cars"]


def test_a_document_with_only_what_the_children_share_gets_their_parent():
    taught = examples("habitat", "wild/home") + examples("hunting", "wild/food") + THREE[:5]
    shared = set(VOCABULARY["habitat"].split()) & set(VOCABULARY["hunting"].split())
    assert sorted_into(
        taught, Text("", " ".join([*sorted(shared), "year people said report week local"]))
    ) == [{"wild"}]


@pytest.mark.parametrize(
    ("chances", "expected"),
    [
        ([0.9, 0.1, 0.7, 0], ("a/x", "b")),
        ([0.9, 0.9, 0.1, 0], ("a/x", "a/y")),
        ([0.45, 0.42, 0.1, 0], ("a",)),
        ([0.45, 0.1, 0.42, 0], ("a/x",)),
        ([0.02, 0.01, 0.01, 0], ()),
        ([0.3, 0.1, 0.1, 0.6], ()),
    ],
)
def test_the_ranking_is_cut_by_its_own_scores(chances, expected):
    assert choose(["a/x", "a/y", "b", ""], np.array(chances), 0.55) == expected


@pytest.mark.parametrize("method", Method)
def test_each_method_judges_and_sorts(method):
    taught = THREE[:10] + examples("football", relevant=False)
    model = Model(taught, STREAM, method=method)
    cars, wild, sport = model.judge([text("cars"), text("habitat"), text("football")])
    assert (cars.relevant, wild.relevant, sport.relevant) == (True, True, False)
    assert (cars.subtopics, wild.subtopics) == (("cars",), ("wild",))


def test_rules_are_in_the_examples_own_words_and_are_given_as_reasons():
    kinds = [("batteries", ("storage",), 3), ("turbines", ("wind",), 4), ("recipes", (), 3)]
    places = ["Peru", "Chile", "Norway", "Kenya"]
    taught = [
        Example(Text("", f"These are the {things} of {place}"), bool(subtopics), subtopics)
        for things, subtopics, count in kinds
        for place in places[:count]
    ]
    model = Model(taught, [], method=Method.RULES)
    assert list(map(str, model.subtopic_rules)) == ["batteries → storage", "anything else → wind"]
    assert model.relevance_rules
    assert "Rule: batteries → storage" in next(model.judge([Text("", "A battery")])).reasons


TEXTS = st.builds(Text, st.just(""), st.sampled_from(["", "tide", "tide wall sea", "潮水很高"]))
PATHS = st.lists(st.sampled_from(["a", "a/x", "a/y", "b"]), max_size=2, unique=True).map(tuple)


@settings(max_examples=80)
@given(
    st.lists(st.builds(Example, TEXTS, st.booleans(), PATHS), max_size=9),
    st.sampled_from(Method),
    st.sets(st.sampled_from([Feature.PAIRS, Feature.NGRAMS, Feature.LINKS])),
    TEXTS,
)
def test_any_examples_give_known_subtopics_and_no_implied_one(others, method, features, judged):
    model = Model([Example(judged, True), *others], [], method=method, features=features)
    [verdict] = model.judge([judged])
    assert all(0 <= score <= 1 for score in (verdict.score, *verdict.subtopic_scores.values()))
    for path in verdict.subtopics:
        assert path in verdict.subtopic_scores
        assert not set(lineage(path)[:-1]) & set(verdict.subtopics)
