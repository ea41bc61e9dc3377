"""The manual's commands run as a reader would type them, and its links lead somewhere."""

import gzip
import json
import os
import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

from nightsift.cli.main import app, execute
from nightsift.settings import load_settings
from nightsift.sources import Group, available_sources
from tests.support.stories import story
from tests.support.web import article, rss, searxng

ROOT = Path(__file__).parents[1]
# The README's topic is there for the later pages to use.
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ENDLESS = {"serve", "worker"}
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^(?:(\w+)=(\S+) )?(?:uv run )?nightsift (.*)", re.MULTILINE)


def commands(page):
    """Each with the variable that is set before it, if any."""
    for language, block in FENCED.findall(page.read_text("utf-8")):
        if language == "sh":
            yield from COMMAND.findall(block.replace("\\\n", " "))


def searching_locally(words):
    """Whatever sources a command names, it gets the local one."""
    known = [*Group, *available_sources(load_settings(os.environ))]
    named = [place + 1 for place, word in enumerate(words) if word == "--source"]
    assert all(words[place] in known for place in named), words
    words = ["searxng" if place in named else word for place, word in enumerate(words)]
    by_default = words[:2] == ["topic", "add"] and not named and "--feed" not in words
    return [*words, "--source", "searxng"] if by_default else words


@pytest.fixture
def reader(site, tmp_path, monkeypatch, capsys):
    """Types commands in a folder with the files that the manual names. `site` is example.org."""
    monkeypatch.chdir(tmp_path)
    for name, value in {
        "SEARXNG_URL": site.url,
        "ALLOW_NETWORKS": "127.0.0.1",
        "HOST_DELAY": "0",
    }.items():
        monkeypatch.setenv(f"NIGHTSIFT_{name}", value)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    # The demo sets it for good.
    monkeypatch.setenv("no_proxy", "*")
    publish(site)
    write_files(tmp_path)

    def type_in(line):
        line = line.replace("https://example.org", site.url).replace("~/", "./")
        words = searching_locally(shlex.split(line, comments=True))
        if words[0] in ENDLESS:
            get_command(app).get_command(None, words[0]).make_context(words[0], words[1:])
            return ""
        status, (out, err) = execute(words), capsys.readouterr()
        assert status == 0, f"nightsift {line}\n{out}{err}"
        return out

    return type_in


def publish(site):
    kinds = {"zinc": "habitat", "iron": "hunting", "phones": "cars", "missed": "habitat"}
    for number, (path, kind) in enumerate(kinds.items()):
        site.add(f"/{path}", article(story(kind, number).title, story(kind, number).text))
    site.add("/search", searxng([{"url": f"{site.url}/{p}"} for p in kinds if p != "missed"]))
    site.add("/feed.xml", rss([("Battery recycling", f"{site.url}/iron", "")]))


def write_files(folder):
    for kind in ("habitat", "hunting"):
        (folder / "examples" / kind).mkdir(parents=True)
        for number in range(100, 110):
            (folder / "examples" / kind / f"{number}.txt").write_text(story(kind, number).text)
    liked = [story("habitat", number) for number in range(100, 104)]
    references = (f"TY  - JOUR\nTI  - {one.title}\nAB  - {one.text}\nER  - \n" for one in liked)
    (folder / "library.ris").write_text("\n".join(references))
    (folder / "phone-review.html").write_text(article("A phone", story("cars", 100).text))
    corpus = "\n".join(
        json.dumps({"text": story(kind, number).text, "labels": [kind], "split": split})
        for kind in ("habitat", "cars")
        for number, split in enumerate(["train"] * 5 + ["test"])
    )
    (folder / "corpus.jsonl").write_text(corpus)
    (folder / "corpus.jsonl.gz").write_bytes(gzip.compress(corpus.encode()))


def test_the_commands_run(reader, monkeypatch):
    typed = [command for page in PAGES for command in commands(page)]
    assert {"demo", "serve", "run", "restore"} <= {line.split()[0] for *_, line in typed}
    for variable, value, line in typed:
        with monkeypatch.context() as shell:
            if variable:
                shell.setenv(variable, value.replace("~/", "./"))
            reader(line)


def test_the_reference_has_every_command_and_field(reader):
    reference = (ROOT / "docs" / "commands.md").read_text("utf-8")
    listed = re.findall(r"(?:^\||,) `(\w+)", reference.partition("## JSON")[0], re.MULTILINE)
    assert set(get_command(app).list_commands(None)) <= set(listed)

    reader("topic add t --query jaguar --example library.ris --user you@example.org")
    for command, arguments in {
        "suggest": "t",
        "run": "",
        "hits": "t",
        "why": "t https://example.org/zinc",
        "read": "library.ris",
        "sift": "examples --examples library.ris",
        "doctor": "",
        "topic list": "",
        "example list": "t",
        "user list": "",
    }.items():
        printed = json.loads(reader(f"{command} {arguments} --json").splitlines()[0])
        row = re.search(rf"^\| `{command}` \|.*\|(.*)\|$", reference, re.MULTILINE)
        assert set(re.findall(r"`(\w+)`", row[1])) == set(printed), command


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in prose(PAGES[0])] == []
