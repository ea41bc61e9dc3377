import re
import subprocess
from pathlib import Path

import pytest

from tests.support.processes import COMMAND

DOCS = Path(__file__).parents[3] / "docs" / "api.md"


def test_the_documented_examples_run(app, ada, web, tmp_path, monkeypatch, capsys):
    web.publish("habitat", range(60))
    (tmp_path / "notes.txt").write_text(
        "Corridors\nJaguars need forest corridors between reserves."
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NIGHTSIFT_TOKEN", ada.api().headers["Authorization"].split()[1])
    code = "\n".join(re.findall(r"```python\n(.*?)```", DOCS.read_text(), re.DOTALL))
    names = {}
    exec(code.replace("http://127.0.0.1:8470", app.url), names)
    assert "60 new" in capsys.readouterr().out
    assert len({hit["id"] for hit in names["hits"]}) == len(names["hits"]) > 20
    assert ada.api().get("/api/topics").json() == {"items": [], "next_offset": None}


def test_a_change_keeps_what_it_leaves_out_and_errors_say_why(ada, cats):
    program = ada.api()
    changed = program.patch(f"/api{cats}", json={"paused": True, "rules": {"never": ["coupe"]}})
    assert (changed.json()["queries"], changed.json()["next_run"]) == (["jaguar"], None)
    for body, cause in [({"querys": []}, "querys"), ({"schedule": "often"}, "often")]:
        reply = program.patch(f"/api{cats}", json=body)
        assert (reply.status_code, cause in reply.json()["detail"]) == (422, True)


def test_a_user_has_a_limited_number_of_topics(ada):
    program = ada.api()
    statuses = [
        program.post("/api/topics", json={"name": str(n), "queries": ["a"]}).status_code
        for n in range(201)
    ]
    assert statuses == [201] * 200 + [422]


@pytest.mark.usefixtures("database_url")
def test_schemathesis_finds_no_server_error(app, ada, cats, tmp_path):
    (tmp_path / "schemathesis.toml").write_text('[parameters]\n"path.topic_id" = 1\n')
    # A run of a made-up topic would search real sources, and a deleted topic end the exploring.
    spared = ["--exclude-operation-id-regex", "^(start_run|delete_topic)"]
    options = "--checks not_a_server_error,response_schema_conformance --seed 1 --max-examples 15"
    token = f"Authorization: {ada.api().headers['Authorization']}"

    command = [COMMAND.with_name("schemathesis"), "run", f"{app.url}/api/openapi.json"]
    done = subprocess.run(
        [*command, "-H", token, *options.split(), *spared, "--phases", "examples,fuzzing"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
