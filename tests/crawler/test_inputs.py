import gzip
import json

import pytest

from crawler.inputs.files import read_path
from crawler.inputs.records import Record, Skipped
from tests.support.web import article

TITLE = "Marée haute"
TEXT = "L'eau est montée très vite dans le vieux port, et les pêcheurs ont déplacé leurs bateaux."
LINE = json.dumps({"title": TITLE, "text": TEXT}, ensure_ascii=False)


def read(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_path(path))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", f"{TITLE}\n\n{TEXT}\n"),
        ("windows.TXT", f"{TITLE}\r\n\r\n{TEXT}\r\n".encode("utf-16")),
        ("a.md", f"# {TITLE}\n\n{TEXT.replace('port', '[**port**](https://a.example)')}"),
        ("front.md", f'---\ntitle: "{TITLE}"\ntags: [sea]\n---\n{TEXT}'),
        ("a.html", article(TITLE, TEXT)),
        ("misnamed.txt", article(TITLE, TEXT)),
        ("a.jsonl", f"\ufeff\n{LINE}\r\n\r\n"),
        ("comma.jsonl", f"\r{LINE},\r"),
        ("a.jsonl.gz", gzip.compress(LINE.encode())),
        ("array.json", f"[\n{LINE}\n]"),
        ("capitals.jsonl", json.dumps({"Title": TITLE, "TEXT": TEXT, "url": None})),
        ("html.jsonl", json.dumps({"html": article(TITLE, TEXT)})),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_document_reads_the_same_however_it_was_saved(tmp_path, name, content):
    [record] = read(tmp_path, name, content)
    assert (record.document.title, record.document.text) == (TITLE, TEXT)


def test_a_record_keeps_its_id_labels_and_relevance(tmp_path):
    lines = [{"id": 7, "text": "a", "labels": ["x/y"]}, {"id": "b", "text": "b", "relevant": "No"}]
    first, second = read(tmp_path, "a.jsonl", "\n".join(map(json.dumps, lines)))
    assert (first.id, first.subtopics, first.relevant) == (7, ("x/y",), True)
    assert (second.id, second.subtopics, second.relevant) == ("b", (), False)


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        ('{"text": "cut', "not a JSON object"),
        ('{"text": "a", "relevant": "maybe"}', "true or false"),
        ('{"text": ["a"]}', "must be a string"),
        ('{"url": "file:///a"}', "no title, text, web address"),
        ("[" * 100_000, "not a JSON object"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_named_and_the_others_are_read(tmp_path, bad, reason):
    items = read(tmp_path, "a.jsonl", f"{LINE}\n{bad}\n{LINE}")
    assert list(map(type, items)) == [Record, Skipped, Record]
    assert "line 2" in items[1].place
    assert reason in items[1].reason


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.txt", " \n", "empty"),
        ("a.png", b"\x89PNG", "format"),
        ("a.gz", gzip.compress(b"cut short", mtime=0)[:-9], "can't be read"),
    ],
)
def test_a_file_that_gives_nothing_says_why(tmp_path, name, content, reason):
    [skipped] = read(tmp_path, name, content)
    assert reason in skipped.reason


def test_subfolders_name_subtopics_and_clutter_is_passed_over(tmp_path):
    for name in ("a.html", "a_files/x.js", "sea/tides/b.txt", ".git/c.txt", "sea/.DS_Store"):
        read(tmp_path, name, TEXT)
    assert [record.subtopics for record in read_path(tmp_path)] == [(), ("sea/tides",)]


def test_a_wall_is_shown_though_it_has_neither_title_nor_text(tmp_path):
    [record] = read(tmp_path, "a.html", "<p>Please verify you are human.")
    assert (record.document.wall, record.document.text) == (True, "")
