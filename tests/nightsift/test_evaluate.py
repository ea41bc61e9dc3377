import gzip
import json
import sys
from importlib.util import find_spec

import pytest

from classifier import roles
from classifier.measures import measure
from classifier.sorter import Filing
from classifier.texts import Method, Text
from tests.support.stories import story, write_examples

KINDS = ("cars", "football", "habitat")


def stories(each=8):
    return [
        {"text": story(kind, n).text, "labels": [kind], "split": "test" if n < 2 else "train"}
        for kind in KINDS
        for n in range(each)
    ]


@pytest.fixture
def write(tmp_path):
    def save(rows, name="corpus.jsonl"):
        data = "\n".join(map(json.dumps, rows)).encode()
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return tmp_path / name

    return save


@pytest.fixture
def report(cli):
    def evaluate(corpus, *options, method="svm"):
        [line] = cli("evaluate", corpus, "--method", method, "--json", *options).ok().lines
        return line

    return evaluate


def test_the_measures_on_a_case_worked_by_hand():
    truth = [("p/a",), ("p/a", "b"), ("b",), ("p/a",)]
    answers = [("p/a",), ("p/a",), ("p/a", "b"), ("p",)]
    filings = [Filing(one, {"p": 1, "p/a": 0, "b": 0} | dict.fromkeys(one, 1)) for one in answers]
    figures = measure(truth, filings)
    assert [(one.name, one.precision, one.recall) for one in figures.classes] == [
        ("b", 1, 1 / 2),
        ("p/a", 2 / 3, 2 / 3),
    ]
    assert (figures.micro_precision, figures.micro_recall) == (3 / 4, 3 / 5)
    assert (figures.macro_f1, figures.accuracy) == (pytest.approx(2 / 3), 1 / 4)


def test_all_methods_are_measured_on_the_files_own_split(cli, write, home):
    lines = cli("evaluate", write(stories(), "corpus.jsonl.gz"), "--json").ok().lines
    assert [line["method"] for line in lines] == list(Method)
    for line in lines:
        assert line["tested"] == 6
        assert line["mean_error"] < 0.2 < 0.8 < line["micro_f1"]
        assert line["model_bytes"] > 0 < line["train_seconds"]
    assert not home.exists()


def test_an_indented_array_in_utf_16_keeps_its_split(report, tmp_path):
    (tmp_path / "corpus.json").write_text(json.dumps(stories(), indent=2), "utf-16")
    assert report(tmp_path / "corpus.json")["tested"] == 6


def test_a_corpus_as_people_type_it_is_measured_like_a_clean_one(cli, write):
    rows = [
        row | {"labels": row["labels"][0].upper(), "split": "Valid"} if at % 8 > 5 else row
        for at, row in enumerate(stories())
    ]
    [line] = cli("evaluate", write(["A title", *rows]), "--method", "svm", "--json").lines
    assert (line["tested"], line["micro_f1"]) == (6, 1)
    assert [one["name"] for one in line["classes"]] == list(KINDS)


def test_nothing_is_learnt_from_the_test_part(report, write):
    rows = [
        row | {"labels": [KINDS[KINDS.index(row["labels"][0]) - 1]]}
        if row["split"] == "test"
        else row
        for row in stories()
    ]
    line = report(write(rows), method="auto")
    assert (line["micro_f1"], line["mean_error"]) == (0, 1)


def test_a_group_is_left_out_whole_unless_folds_are_asked_for(report, write):
    corpus = write([row | {"split": None, "group": row["labels"][0]} for row in stories()])
    assert (report(corpus)["division"], report(corpus)["micro_f1"]) == ("3 folds by group", 0)
    line = report(corpus, "--folds", 4)
    assert (line["division"], line["tested"], line["micro_f1"]) == ("4 folds", 24, 1)


def test_a_folders_subfolders_are_its_classes(report, tmp_path):
    for at, row in enumerate(stories()):
        folder = tmp_path / "corpus" / row["split"] / "things" / row["labels"][0]
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{at}.txt").write_text(row["text"])
    line = report(tmp_path / "corpus")
    assert [one["name"] for one in line["classes"]] == [f"things/{kind}" for kind in KINDS]
    assert (line["tested"], report(tmp_path / "corpus" / "train")["tested"]) == (6, 18)


def test_a_topics_examples_are_a_corpus(report, add_topic):
    add_topic("habitat", "cars")
    assert (report("cats")["tested"], report("cats")["accuracy"]) == (8, 1)


def test_svmlight_files_go_out_and_come_back(report, write, tmp_path):
    rows = [*stories(), {"text": story("cars", 50).text, "labels": ["cars", "football"]}]
    report(write(rows), "--write-svmlight", tmp_path / "out")
    assert (tmp_path / "out" / "labels.txt").read_text().split() == list(KINDS)
    assert (tmp_path / "out" / "train.svm").read_text().splitlines()[-1].startswith("0,1 ")
    line = report(tmp_path / "out" / "train.svm", "--test", tmp_path / "out" / "test.svm")
    assert (line["tested"], line["micro_f1"]) == (6, 1)


def test_in_a_binary_svmlight_file_only_the_positive_class_is_measured(report, tmp_path):
    content = "# Two\n" + "+1 1:0.5 2000000000:1 # a\n-1 qid:3 2:0.5\n" * 6
    (tmp_path / "data").write_text(content, "utf-8-sig")
    line = report(tmp_path / "data", method="rules")
    assert [(one["name"], one["f1"]) for one in line["classes"]] == [("1", 1)]
    assert line["rules"][0]["rule"].startswith("feature ")


def test_the_table_shows_classes_and_rules(cli, write):
    shown = cli("evaluate", write(stories()), "--method", "rules").ok().out
    assert all(part in shown for part in ("Micro f1", "football", "anything else → "))


def test_a_bad_line_is_named_and_the_rest_is_measured(cli, write):
    result = cli("evaluate", write([*stories(), 7]), "--method", "svm", "--json")
    assert (result.status, result.lines[0]["micro_f1"]) == (1, 1)
    assert "line 25" in result.err


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ('{"text": "a"}\n{"text": "b"}', (), "no two classes"),
        ('{"text": "a", "labels": "x", "split": "train"}\n{"text": "b"}', (), "no test part"),
        ("1 1:1\n2 5:1 3:x", (), "not valid SVMlight"),
        ("1 1:1\n2 1:nan", (), "finite"),
        ("1 1:-1\n2 2:1", ("--method", "complement-nb"), "negative"),
        ("1 1:1\n2 2:1", ("--features", "ngrams"), "no texts"),
        ("1 1:1\n2 2:1", ("--method", "knn"), "no method 'knn'"),
        pytest.param("".join(f"{n} 1:1\n" for n in range(501)), (), "501 classes", id="classes"),
        ("", (), "empty"),
    ],
)
def test_an_unusable_corpus_gets_one_line(cli, tmp_path, content, options, cause):
    (tmp_path / "corpus").write_text(content)
    result = cli("evaluate", tmp_path / "corpus", *options)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err


def gain(report, corpus, feature):
    return report(corpus)["accuracy"], report(corpus, "--features", feature)["accuracy"]


def test_link_classes_tell_pages_with_the_same_words_apart(report, write):
    rows = [
        {
            "url": f"https://{site}.example/{kind}/{n}",
            "html": f'<p>Welcome to this page of ours, and <a href="/{kind}/9{n}">more</a>.</p>',
            "labels": [kind],
            "group": site,
        }
        for site in "abc"
        for kind in ("courses", "people")
        for n in range(3)
    ]
    without, with_links = gain(report, write(rows), "links")
    assert without <= 0.5 < with_links == 1


def test_ngrams_find_a_root_inside_compounds(report, write):
    starts = ("brick", "glass", "stone", "wood", "paper", "steel")
    rows = [
        {"text": f"This is about the {start}{root}.", "labels": [root], "group": start}
        for root in ("house", "wagon")
        for start in starts
    ]
    without, with_ngrams = gain(report, write(rows), "ngrams")
    assert without <= 0.5 < with_ngrams == 1


WHO_DID_IT = [
    {"text": f"The {one} {verb} the {other}.", "labels": [one], "group": verb}
    for one, other in (("dog", "postman"), ("postman", "dog"))
    for verb in ("chased", "followed", "frightened", "ignored", "greeted")
]


@pytest.mark.skipif(
    not find_spec("en_core_web_sm"), reason="spaCy's English model is not installed"
)
def test_roles_tell_who_did_it(report, write):
    assert roles.roles(Text("", "John kicked the ball.")) == ("subj_john", "verb_kick", "obj_ball")
    without, with_roles = gain(report, write(WHO_DID_IT), "roles")
    assert without <= 0.5 < with_roles == 1


def test_pairs_tell_who_did_it(report, write):
    rows = [row | {"text": row["text"].replace(" the ", " a ")} for row in WHO_DID_IT]
    without, with_pairs = gain(report, write(rows), "pairs")
    assert without <= 0.5 < with_pairs == 1


def test_without_spacy_the_message_says_how_to_get_it(cli, write, add_topic, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    roles._parser.cache_clear()
    roles.roles.cache_clear()
    add_topic()
    for command in (
        ("evaluate", write(stories())),
        ("topic", "add", "dogs", "--query", "dog", "--source", "searxng"),
        ("topic", "edit", "cats"),
    ):
        result = cli(*command, "--features", "roles")
        assert result.status == 2
        assert "python -m spacy download en_core_web_sm" in result.err
    [topic] = cli("topic", "list", "--json").lines
    assert topic["features"] == []


def test_sift_takes_a_method_and_features(cli, write, tmp_path):
    examples = write_examples(tmp_path / "examples.jsonl", "cars", "habitat")
    options = ("--examples", examples, "--method", "svm", "--features", "pairs,ngrams", "--json")
    result = cli("sift", write(stories()), *options).ok()
    assert (result.lines[0]["relevant"], result.lines[0]["subtopics"]) == (True, ["cars"])
    assert set(result.lines[0]["subtopic_scores"]) == {"cars", "habitat"}
    assert "only the subtopics" in result.err


def test_sift_shows_its_rules_and_takes_labels_in_any_case(cli, write):
    rows = [row | {"relevant": row["labels"] != ["cars"]} for row in stories(4)]
    rows[-1]["labels"] = ["HABITAT"]
    corpus = write(rows)
    shown = cli("sift", corpus, "--examples", corpus, "--method", "Rules").ok()
    assert all(part in shown.out for part in ("Relevance rules", "Subtopic rules", "else → "))
    assert ("HABITAT" in shown.out, shown.err) == (False, "")


def test_a_topic_shows_its_rules_and_says_when_they_decide_relevance(cli, add_topic, tmp_path):
    added = add_topic("habitat", "hunting", options=("--source", "searxng", "--method", "rules"))
    assert "only the subtopics" in added.err
    assert "only the subtopics" in cli("topic", "edit", "cats", "--method", "rules").ok().err
    [facts] = cli("topic", "show", "cats", "--json").ok().lines
    assert facts["relevance_rules"] == []
    assert {one["classes"][0] for one in facts["subtopic_rules"]} == {"habitat", "hunting"}

    cli("example", "add", "cats", write_examples(tmp_path / "no.jsonl", "cars"), "--irrelevant")
    shown = cli("topic", "show", "cats").ok()
    assert ("→ irrelevant" in shown.out, shown.err) == (True, "")
