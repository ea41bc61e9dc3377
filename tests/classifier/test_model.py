import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.model import Model
from classifier.texts import Example, Text
from tests.support.stories import VOCABULARY, story


def text(kind, number):
    made = story(kind, number)
    return Text("", made.text)


def examples(*kinds, each=4, relevant=True):
    return [Example(text(kind, 100 + n), relevant, (kind,)) for kind in kinds for n in range(each)]


KINDS = [kind for kind in VOCABULARY for _ in range(15)]
STREAM = [text(kind, number) for number, kind in enumerate(KINDS)]


def kept(model, stream=STREAM):
    verdicts = model.judge(stream)
    return [kind for kind, verdict in zip(KINDS, verdicts, strict=True) if verdict.relevant]


def test_relevant_examples_alone_are_enough():
    assert kept(Model(examples("cars"), STREAM)) == ["cars"] * 15


def test_one_example_is_enough():
    assert set(kept(Model(examples("football", each=1), STREAM))) == {"football"}


def test_documents_outside_the_background_are_judged_alike():
    later = [text(kind, 500 + number) for number, kind in enumerate(KINDS)]
    assert kept(Model(examples("cars"), STREAM), later) == ["cars"] * 15


def test_irrelevant_examples_push_their_kind_down():
    def score(given):
        return next(Model(given, STREAM).judge([text("hunting", 900)])).score

    wanted = examples("habitat")
    assert score(wanted + examples("hunting", relevant=False)) < score(wanted)


@pytest.mark.parametrize("kinds", [("habitat", "hunting"), ("habitat", "hunting", "cars")])
def test_hits_are_sorted_into_the_examples_subtopics(kinds):
    verdicts = Model(examples(*kinds), STREAM).judge([text(kind, 900) for kind in kinds])
    assert [(one.relevant, one.subtopics) for one in verdicts] == [(True, (k,)) for k in kinds]


def test_a_lone_subtopic_does_not_swallow_the_other_hits():
    given = examples("cars") + [Example(text("habitat", n), True) for n in range(100, 104)]
    verdicts = Model(given, STREAM).judge([text("cars", 900), text("habitat", 900)])
    assert [verdict.subtopics for verdict in verdicts] == [("cars",), ()]


def test_a_reason_quotes_the_documents_own_words():
    [verdict] = Model(examples("cars"), STREAM).judge(
        [Text("", "Gearboxes and engines, this week")]
    )
    assert {"gearboxes", "engines"} <= set(verdict.keywords)
    assert "gearboxes" in verdict.reasons[0]


TEXTS = st.builds(Text, st.just(""), st.sampled_from(["", "the", "tide", "tide wall", "潮水很高"]))
EXAMPLES = st.builds(Example, TEXTS, st.booleans(), st.sampled_from([(), ("a",), ("b", "c")]))


@settings(max_examples=200)
@given(TEXTS, st.lists(EXAMPLES, max_size=4), st.lists(TEXTS, max_size=4), TEXTS)
def test_any_examples_and_stream_give_a_score(first, others, background, judged):
    [verdict] = Model([Example(first, True), *others], background).judge([judged])
    assert math.isfinite(verdict.score)
    assert verdict.relevant == (verdict.score >= 0.5)
