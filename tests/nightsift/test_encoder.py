import json
import shutil
from contextlib import closing
from hashlib import sha256

import pytest
from sqlalchemy import select

from storage.database import Database
from storage.tables import Embedding
from tests.support.mail import listed, plain
from tests.support.processes import installed
from tests.support.stories import german, write_examples
from tests.support.web import Answer, free_port

FILES = ("tokenizer.json", "onnx/model_quantized.onnx")


def write(path, texts):
    path.write_text("\n".join(json.dumps({"id": text, "text": text}) for text in texts))
    return path


def scores(cli, stream, examples):
    lines = cli("sift", stream, "--examples", examples, "--json").ok().lines
    return [line["score"] for line in lines]


@pytest.fixture
def fresh_machine(tmp_path, monkeypatch):
    """The default encoder, and nothing in the cache. Call it with the hub's address."""
    monkeypatch.delenv("NIGHTSIFT_ENCODER")
    for name in ("HF_HOME", "HF_HUB_CACHE", "XDG_CACHE_HOME", "HOME"):
        monkeypatch.setenv(name, str(tmp_path / "machine"))
    return lambda url: monkeypatch.setenv("HF_ENDPOINT", url)


def test_meaning_counts_where_no_word_is_shared(cli, encoder_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("NIGHTSIFT_ENCODER", str(encoder_folder))
    examples = ["Doctors treat a sick child", "Nurses staff the clinic", "A surgeon operates"]
    stream = ["Physicians cure ill patients", "Goalkeeper saves penalty", "Shares fell sharply"]
    first, *others = scores(
        cli, write(tmp_path / "s.jsonl", stream), write(tmp_path / "e.jsonl", examples)
    )
    assert first > 1.2 * max(others)


def test_an_english_encoder_leaves_other_languages_to_words(
    cli, encoder_folder, tmp_path, monkeypatch
):
    examples = write(tmp_path / "e.jsonl", [german("cars", n).text for n in range(100, 104)])
    texts = [german(kind, n).text for kind in ("cars", "habitat") for n in range(5)]
    by_words = scores(cli, write(tmp_path / "s.jsonl", texts), examples)
    monkeypatch.setenv("NIGHTSIFT_ENCODER", str(encoder_folder))
    assert scores(cli, tmp_path / "s.jsonl", examples) == by_words


def test_embeddings_are_kept_until_the_encoder_changes(
    cli, web, add_topic, database_url, encoder_folder, tmp_path, monkeypatch
):
    def embeddings_after_a_night(number):
        web.publish("habitat", [number])
        assert cli("run", "--json").ok().lines[0]["notes"] == []
        with closing(Database(database_url)) as database, database.write() as session:
            rows = session.scalars(select(Embedding).order_by(Embedding.document_id)).all()
            vectors = [row.vector for row in rows]
            # A vector that no encoder would give shows whether it is computed again.
            rows[0].vector = bytes(len(rows[0].vector))
            return vectors

    add_topic("habitat")
    monkeypatch.setenv("NIGHTSIFT_ENCODER", str(encoder_folder))
    first = embeddings_after_a_night(1)
    second = embeddings_after_a_night(2)
    assert (len(first), len(second), any(second[0])) == (5, 6, False)

    # The same network in another file: protobuf's field 6 is the model's description.
    shutil.copy(encoder_folder / FILES[0], tmp_path)
    (tmp_path / "model.onnx").write_bytes((encoder_folder / FILES[1]).read_bytes() + b"\x32\x01x")
    monkeypatch.setenv("NIGHTSIFT_ENCODER", str(tmp_path))
    assert embeddings_after_a_night(3)[0] == first[0]


def test_the_encoder_is_downloaded_once_and_reports_to_nobody(
    encoder_folder, fresh_machine, site, tmp_path
):
    for name in FILES:
        body = (encoder_folder / name).read_bytes()
        headers = {"ETag": f'"{sha256(body).hexdigest()}"', "X-Repo-Commit": "a" * 40}
        site.add(f"/Xenova/all-MiniLM-L6-v2/resolve/main/{name}", Answer(body, headers=headers))
    fresh_machine(site.url)
    examples = write_examples(tmp_path / "e.jsonl", "habitat")
    assert installed("sift", examples, "--examples", examples).ok().err == ""
    assert {path.partition("/main/")[2] for path in site.paths} == set(FILES)
    site.requests.clear()
    assert installed("sift", examples, "--examples", examples).ok().err == ""
    assert not site.requests
    # Where onnxruntime keeps its device id when its telemetry is on.
    assert not list((tmp_path / "machine").rglob("*onnxruntime*"))


def test_without_the_hub_the_run_goes_on_with_words_and_says_so(
    fresh_machine, web, add_topic, sink
):
    fresh_machine(f"http://127.0.0.1:{free_port()}")
    add_topic("habitat")
    wanted = web.publish("habitat", range(3))
    web.publish("cars", range(6))
    assert "words alone" in installed("run").ok().err
    [mail] = sink.take()
    assert sorted(listed(mail)) == wanted
    assert "words alone" in plain(mail)


@pytest.mark.parametrize("content", [None, "not a model"])
def test_so_it_does_with_a_folder_that_holds_no_encoder(cli, tmp_path, monkeypatch, content):
    for name in ("model.onnx", "tokenizer.json") if content else ():
        (tmp_path / name).write_text(content)
    monkeypatch.setenv("NIGHTSIFT_ENCODER", str(tmp_path))
    examples = write_examples(tmp_path / "e.jsonl", "habitat")
    assert "words alone" in cli("sift", examples, "--examples", examples).ok().err
