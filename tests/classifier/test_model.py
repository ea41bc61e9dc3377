import json
import random
from dataclasses import replace
from importlib.resources import files
from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.model import Model
from classifier.sampling import MAX_EXAMPLES, fair_share
from classifier.texts import Doubt, Example, Strictness, Text
from nightsift.demo.world import load_pages
from tests.support.stories import VOCABULARY, blend, story


def text(kind, number):
    made = story(kind, number)
    return Text("", made.text)


def examples(*kinds, each=4, relevant=True):
    return [Example(text(kind, 100 + n), relevant, (kind,)) for kind in kinds for n in range(each)]


KINDS = [kind for kind in VOCABULARY for _ in range(15)]
STREAM = [text(kind, number) for number, kind in enumerate(KINDS)]
BLENDS = [Text("", blend(number / 79, number)) for number in range(80)]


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
    given = [Example(Text(f"Car {n}", story("cars", n + 100).text), True) for n in range(4)]
    text = Text("", f"{'Gearboxes and engines. ' * 9}{given[2].text.body}")
    [verdict] = Model(given, STREAM).judge([text])
    assert verdict.reasons[1] == "Nearest example: Car 2"
    assert {"gearboxes", "engines"} <= set(verdict.keywords)
    assert "gearboxes" in verdict.reasons[0]


def test_copies_and_blanks_among_the_examples_change_no_verdict():
    given = examples("cars")
    assert kept(Model([*given, *given, Example(Text("", ""), True)], STREAM)) == ["cars"] * 15


def test_long_examples_do_not_empty_a_stream_of_snippets():
    given = [Example(Text("", story("cars", n, words=1500).text), True) for n in range(100, 105)]
    snippets = [Text("", one.body[:150]) for one in STREAM]
    assert kept(Model(given, snippets), snippets) == ["cars"] * 15


def test_a_stream_with_nothing_like_the_examples_gives_no_hit():
    others = STREAM[:45]
    assert not any(one.relevant for one in Model(examples("football"), others).judge(others))


def test_strictness_moves_the_cut_and_not_the_ranking():
    verdicts = [
        list(Model(examples("cars"), BLENDS, None, level).judge(BLENDS)) for level in Strictness
    ]
    fewer, balanced, all_of_it = (sum(one.relevant for one in some) for some in verdicts)
    assert 0 < fewer < balanced < all_of_it < len(BLENDS)
    assert len({tuple(one.score for one in some) for some in verdicts}) == 1


def test_saying_yes_to_the_best_does_not_cost_the_rest():
    before = list(Model(examples("cars"), BLENDS).judge(BLENDS))
    rated = [Example(one, True, rated=True) for one in BLENDS[-10:]]
    after = Model(examples("cars") + rated, BLENDS[:-10]).judge(BLENDS)
    assert all(new.relevant for old, new in zip(before, after, strict=True) if old.relevant)


def test_the_nearest_rejects_are_near_misses():
    verdicts = sorted(Model(examples("cars"), BLENDS).judge(BLENDS), key=lambda one: -one.score)
    doubts = [doubt for doubt, _ in groupby(one.doubt for one in verdicts)]
    assert doubts == [None, Doubt.NEAR_MISS, Doubt.FAR_MISS]


def test_a_story_is_not_marked_down_for_being_retold():
    lines = (files("nightsift.demo") / "examples.jsonl").read_text("utf-8").splitlines()
    given = [Example(Text(row["title"], row["text"]), True) for row in map(json.loads, lines)]
    stream = [Text(page.title, page.text) for page in load_pages()]
    original = next(one for one in stream if "Harrow" in one.title)
    words = original.body.split()
    retold = [Text(original.title, " ".join(random.Random(n).sample(words, 40))) for n in range(8)]
    assert all(one.relevant for one in Model(given, stream + retold).judge([original, *retold]))


def test_a_large_subtopic_does_not_drown_a_small_one():
    given = examples("football", each=5) + examples("cars", each=200)
    assert kept(Model(given, STREAM)) == ["cars"] * 15 + ["football"] * 15


def test_past_the_limit_on_examples_no_kind_is_crowded_out():
    kinds = ["old"] * 5 + ["new"] * 2 * MAX_EXAMPLES
    chosen = fair_share(range(len(kinds)), kinds.__getitem__)
    assert chosen == [*range(5), *range(len(kinds) - MAX_EXAMPLES + 5, len(kinds))]


def test_boilerplate_in_the_examples_changes_no_score():
    stamp = " Printed from the members' archive. Resale and redistribution are prohibited."
    stamped = [replace(one, text=Text("", one.text.body + stamp * 5)) for one in examples("cars")]
    assert list(Model(stamped, BLENDS).judge(BLENDS))[-1].score == pytest.approx(
        list(Model(examples("cars"), BLENDS).judge(BLENDS))[-1].score, abs=0.01
    )


def test_a_yes_opens_a_topic_whose_examples_are_like_no_result():
    jargon = " ".join(
        f"term{letter}{other}" for letter in "abcdefgh" for other in "abcdefgh"
    ).split()
    given = [
        Example(Text("", " ".join([blend(1, n), *random.Random(n).sample(jargon, 60)])), True)
        for n in range(100, 106)
    ]
    assert not any(one.relevant for one in Model(given, BLENDS).judge(BLENDS))
    taught = Model([*given, Example(BLENDS[-1], True, rated=True)], BLENDS[:-1])
    assert [one.relevant for one in taught.judge([BLENDS[0], BLENDS[-2]])] == [False, True]


TEXTS = st.builds(Text, st.just(""), st.sampled_from(["", "the", "tide", "tide wall", "潮水很高"]))
EXAMPLES = st.builds(Example, TEXTS, st.booleans(), st.sampled_from([(), ("a",), ("b", "c")]))


@settings(max_examples=200)
@given(TEXTS, st.lists(EXAMPLES, max_size=4), st.lists(TEXTS, max_size=4), TEXTS)
def test_any_examples_and_stream_give_a_score(first, others, background, judged):
    [verdict] = Model([Example(first, True), *others], background).judge([judged])
    assert 0 <= verdict.score <= 1
    assert verdict.reasons
