import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.features import Counts, WordFeatures
from classifier.model import Model
from classifier.texts import Doubt, Example, Text
from classifier.words import words
from tests.support.stories import german, story


def texts(make, kind, numbers):
    return [Text("", make(kind, number).text) for number in numbers]


def likeness(language, first, second):
    counts = Counts([Text("", text) for text in (first, second)], [language] * 2)
    vectors = WordFeatures(counts, least=1).vectors(counts)
    return (vectors @ vectors.T)[0, 1]


@pytest.mark.parametrize(
    ("language", "word", "inflected", "other"),
    [
        ("en", "batteries", "battery", "wind"),
        ("de", "Häuser", "Haus", "Wald"),
        ("ru", "батареи", "батарея", "ветер"),
        ("hi", "लड़कों", "लड़का", "पानी"),
        ("uk", "перевезення", "привезення", "вітер"),
        ("zh", "液流电池储能", "新型电池", "风力发展"),
        ("th", "แบตเตอรี่ใหม่", "ซื้อแบตเตอรี่", "ลมพัด"),
    ],
)
def test_forms_of_a_word_are_alike(language, word, inflected, other):
    assert likeness(language, word, inflected) > 0.1 > likeness(language, word, other)


def test_the_title_and_the_emphasis_weigh_more_than_the_text():
    counted = words(Text("title", "heading plain", "heading"))
    assert counted.count("title") > counted.count("heading") > counted.count("plain")


ENGLISH = texts(story, "cars", range(8)) + texts(story, "habitat", range(16))
GERMAN = texts(german, "cars", range(8)) + texts(german, "habitat", range(16))
WANTED = [True] * 8 + [False] * 16
EXAMPLES = [Example(text, True) for text in texts(story, "cars", range(100, 105))]


def judged(examples):
    verdicts = list(Model(examples, ENGLISH + GERMAN).judge(ENGLISH + GERMAN))
    assert [verdict.relevant for verdict in verdicts[:24]] == WANTED
    return verdicts[24:]


def test_a_language_without_examples_is_asked_about():
    assert {verdict.doubt for verdict in judged(EXAMPLES)} == {Doubt.LANGUAGE}


def test_examples_in_it_teach_it():
    more = [Example(text, True, rated=True) for text in texts(german, "cars", range(100, 102))]
    assert [verdict.relevant for verdict in judged(EXAMPLES + more)] == WANTED


def test_three_refusals_make_the_asking_rarer():
    more = [Example(text, False, rated=True) for text in texts(german, "habitat", range(100, 103))]
    assert {(verdict.relevant, verdict.doubt) for verdict in judged(EXAMPLES + more)} == {
        (False, Doubt.REFUSED)
    }


def test_a_reason_in_chinese_is_not_cut_into_pairs():
    examples = [Example(Text("", f"神经网络{end}"), True) for end in ("训练", "结构", "模型")]
    stream = [
        Text("", text) for text in ("新的神经网络", "水库防洪调度", "水库大坝安全", "大坝防洪")
    ]
    assert next(Model(examples, stream).judge(stream)).keywords == ("神经网络",)


@given(st.text("ab1 _-.éß́ж𞤢\n", max_size=30))
def test_a_word_starts_with_a_letter_and_has_two_characters(body):
    normal = unicodedata.normalize("NFKC", body).lower()
    assert words(Text("", body)) == re.findall(r"[^\W\d_](?:[^\W_]|\u0301)+", normal)
