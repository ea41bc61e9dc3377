from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.clusters import clusters
from classifier.first_queries import word_pairs
from classifier.queries import Prospector
from classifier.survey import Survey
from classifier.texts import Example, Text, Verdict
from classifier.vocabulary import Vocabulary
from crawler.matching import Content
from crawler.query import parse
from tests.support.stories import VOCABULARY, story


def text(kind, number):
    return Text("", story(kind, number).text)


def survey(filed, hits, rejects=(), each=20):
    examples = [Example(text(kind, 1000 + n), True, (kind,)) for kind in filed for n in range(3)]
    results = [
        (text(kind, n), Verdict(0.9 if kind in hits else 0.1, kind in hits))
        for kind in (*hits, *rejects)
        for n in range(each)
    ]
    return Survey(examples, results)


def own_words(kind):
    return set(VOCABULARY[kind].split()) - {"jaguar"}


def searchable(*bodies):
    texts = [Text("", body) for body in bodies]
    vocabulary = Vocabulary(texts, texts)
    return {vocabulary.spelled(at) for at in vocabulary.searchable.nonzero()[0]} - {None}


def test_terms_are_spelled_as_the_texts_mostly_spell_them():
    found = searchable("The flow batteries of it", "Two flow batteries", "One flow battery")
    assert found == {"flow", "batteries", "flow batteries"}


def test_chinese_terms_are_whole_words():
    assert searchable("训练神经网络。", "神经网络很大", "用神经网络") == {"神经网络"}


def test_addresses_vague_words_and_words_that_a_mark_parts_are_no_terms():
    body = "The vanadium, cobalt is used with DOS by ada@example.org at https://example.org/x"
    assert searchable(body, body) == {"vanadium", "cobalt"}


def test_leads_cover_each_subtopic_with_its_own_words():
    found = survey(["habitat", "football"], ["habitat", "football"], ["cars"])
    found.subtopics[6:46] = [("habitat",)] * 20 + [("football",)] * 20
    leads = list(islice(Prospector(found).leads(), 4))
    assert {lead.subtopic for lead in leads} == {"habitat", "football"}
    assert all(lead.words in own_words(lead.subtopic) for lead in leads)


def test_an_example_that_the_queries_miss_leads():
    prospector = Prospector(survey(["habitat", "football"], ["habitat"], ["cars"], each=8))
    assert next(prospector.leads()).words in own_words("habitat")
    assert next(prospector.leads(missed=[3, 4, 5])).words in own_words("football")


def test_a_trial_is_judged_without_the_word_that_was_searched_for():
    prospector = Prospector(survey(["habitat"], ["habitat"], ["cars"]))
    lead = next(prospector.leads())
    strays = [Text(lead.words, lead.words), Text(lead.words, story("football", 1).text)]
    assert prospector.promising(lead, strays) == 0
    assert prospector.promising(lead, [text("habitat", 50), text("habitat", 51)]) == 2


def test_a_word_that_a_hit_has_far_down_is_not_excluded():
    found = survey(["habitat"], ["habitat"], ["cars"], each=40)
    word, rejects = next(Prospector(found).exclusions())
    assert word in own_words("cars")
    assert rejects > 20
    found.texts[0] = Text("", "forest " * 5000 + word)
    assert word not in dict(Prospector(found).exclusions())


def test_only_hits_apart_from_the_subtopics_form_a_cluster():
    first, *others = clusters(survey(["habitat"], ["habitat", "football"]))
    assert set(first.words) <= own_words("football")
    assert sorted(first.rows) == list(range(23, 43))
    assert not any(set(other.rows) & set(first.rows) for other in others)


FIRST = {
    "a pair for each subject": (
        ["Vanadium batteries for the grid", "Cheaper vanadium batteries", "Perovskite cells"],
        [{"vanadium", "batteries"}, {"perovskite", "cells"}],
    ),
    "German stop words": (
        ["Über die Wölfe und den Wald", "Über die Wölfe, die in den Wald und nicht weiter ziehen"],
        [{"wölfe", "wald"}],
    ),
    "a Chinese word once": (
        ["神经网络，图像", "图像：神经网络", "神经网络、图像"],
        [{"神经网络", "图像"}],
    ),
    "no bits of Thai words": (["ที่ กีฬา การ", "การ กีฬา ที่", "ที่ การ กีฬา"], [{"กีฬา"}]),
    "one word": (["Perovskites"], [{"perovskites"}]),
    "no word": (["", "12 of the"], []),
}


@pytest.mark.parametrize(("titles", "queries"), FIRST.values(), ids=FIRST)
def test_first_queries_are_the_words_that_examples_share(titles, queries):
    made = word_pairs([Example(Text(title, ""), True) for title in titles])
    assert [set(query.split()) for query in made] == queries


def test_first_queries_avoid_the_words_of_irrelevant_examples():
    wanted = Example(Text("Jaguar cubs", "A jaguar and a jaguar in the wetland wetland."), True)
    refused = [Example(Text("Jaguar saloons", ""), False)] * 3
    assert "jaguar" in word_pairs([wanted])[0]
    assert "jaguar" not in word_pairs([wanted, *refused])[0]
    assert word_pairs(refused) == []


_BODIES = st.lists(
    st.sampled_from(["the", "OR", "cat", "cats", "forest", "7", '"', "-", "系统设计", "Wälder"]),
    max_size=6,
).map(" ".join)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(_BODIES, min_size=1, max_size=3),
    st.lists(st.tuples(_BODIES, st.booleans()), max_size=30),
)
def test_any_texts_give_words_that_they_have(given_bodies, found):
    examples = [Example(Text("", body), True) for body in given_bodies]
    made = Survey(examples, [(Text("", body), Verdict(float(hit), hit)) for body, hit in found])
    prospector = Prospector(made)
    leads = list(prospector.leads())
    for lead in leads:
        assert prospector.promising(lead, [Text("", "")]) in (0, 1)
    named = [word for cluster in clusters(made) for word in cluster.words]
    wanted = [Content(made.texts[at].body, None) for at in made.relevant.nonzero()[0]]
    for query in [*word_pairs(examples), *named, *(lead.words for lead in leads)]:
        assert any(content.fits(parse(query)) for content in wanted)
    assert not any(one.fits(parse(word)) for word, _ in prospector.exclusions() for one in wanted)
