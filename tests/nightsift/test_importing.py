import json

import pytest

from tests.support.clock import later, tick_at
from tests.support.stories import story
from tests.support.web import article, rss


def examples(cli, name="cats"):
    return cli("example", "list", name, "--json").ok().lines


def write(path, records):
    path.write_text("\n".join(map(json.dumps, records)))
    return path


@pytest.mark.usefixtures("database_url")
def test_decisions_teach_and_nothing_in_the_file_is_mailed_back(
    cli, web, add_topic, hits, tmp_path
):
    add_topic()
    rows = [("habitat", 1, "1"), ("habitat", 2, "1"), ("cars", 1, "0"), ("habitat", 3, "")]
    lines = [f"{story(kind, n).title},{story(kind, n).text},{word}" for kind, n, word in rows]
    (tmp_path / "a.csv").write_text("\n".join(["title,abstract,included", *lines]))
    said = [cli("example", "add", "cats", tmp_path / "a.csv").ok().out for _ in range(2)]
    assert said == [
        "Read 4 records: 3 added, 1 noted as already known.\n",
        "Read 4 records: 4 already there.\n",
    ]
    assert [one["relevant"] for one in examples(cli)] == [True, True, False]
    *_, fresh = web.publish("habitat", range(1, 5))
    web.publish("cars", range(8))
    cli("run").ok()
    assert list(hits()) == [fresh]


def test_a_large_library_can_be_narrowed_to_the_query(cli, add_topic, tmp_path):
    records = [{"title": f"{'Jaguar' if n < 30 else 'Tapir'} paper {n}"} for n in range(230)]
    library = write(tmp_path / "library.jsonl", records)
    whole = add_topic(name="all", options=("--source", "searxng", "--example", library))
    assert ("--only-matching" in whole.err, len(examples(cli, "all"))) == (True, 230)
    add_topic()
    narrowed = cli("example", "add", "cats", library, "--only-matching").ok()
    assert "30 added, 200 noted as already known" in narrowed.out


def links(site, tmp_path, count):
    stories = {f"/{n}": story("habitat", n) for n in range(count)}
    urls = [site.add(path, article(one.title, one.text)) for path, one in stories.items()]
    (tmp_path / "links.txt").write_text("\n".join([*urls, f"{site.url}/gone"]))
    return tmp_path / "links.txt"


def test_a_few_links_are_fetched_at_once_and_a_dead_one_is_named(cli, site, add_topic, tmp_path):
    add_topic()
    result = cli("example", "add", "cats", links(site, tmp_path, 3))
    assert (result.status, result.out) == (1, "Read 4 records: 3 added, 1 skipped.\n")
    assert "404" in result.err
    assert [one["title"] for one in examples(cli)] == [story("habitat", n).title for n in range(3)]


@pytest.mark.usefixtures("database_url")
def test_many_links_are_fetched_in_the_background_and_only_once(cli, site, add_topic, tmp_path):
    add_topic(options=("--source", "searxng", "--schedule", "0 0 29 2 *"))
    file = links(site, tmp_path, 24)
    assert "25 added" in cli("example", "add", "cats", file).ok().out
    assert not site.requests
    tick_at(later())
    assert sum(one["title"].startswith("Jaguar") for one in examples(cli)) == 24
    assert "25 already there" in cli("example", "add", "cats", file).ok().out
    tick_at(later())
    assert site.paths.count("/0") == site.paths.count("/gone") == 1


def test_opml_adds_its_feeds_and_the_topic_goes_on_searching(cli, site, tmp_path):
    feeds = [site.add(f"/{n}", rss([])) for n in range(2)]
    outlines = "".join(f'<outline type="rss" text="A" xmlUrl="{url}"/>' for url in feeds)
    (tmp_path / "a.opml").write_text(f'<opml version="2.0"><body>{outlines}</body></opml>')
    cli("topic", "add", "cats", "--query", "jaguar", "--user", "a@example.org").ok()
    said = [cli("example", "add", "cats", tmp_path / "a.opml").ok().out for _ in range(2)]
    assert said == ["Read 2 records: 2 added as feeds.\n", "Read 2 records: 2 already there.\n"]
    cli("topic", "add", "feeds", "--example", tmp_path / "a.opml").ok()
    found = [(one["sources"], one["feeds"]) for one in cli("topic", "list", "--json").lines]
    assert found == [(["papers", "web"], feeds), ([], feeds)]


def test_a_topic_can_be_made_from_examples_alone(cli, web, tmp_path, hits):
    given = write(tmp_path / "a.jsonl", [vars(story("habitat", 100 + n)) for n in range(6)])
    options = ("--source", "searxng", "--example", given, "--user", "a@example.org")
    assert "It searches for: " in cli("topic", "add", "cats", *options).ok().out
    wanted = web.publish("habitat", range(3))
    web.publish("cars", range(8))
    cli("run").ok()
    assert sorted(hits()) == wanted


def test_a_topic_file_gives_the_same_verdicts_elsewhere(
    cli, web, add_topic, hits, new_database, tmp_path, monkeypatch
):
    def verdicts():
        cli("run").ok()
        both = hits() | hits("--rejected")
        return {
            url: (v["relevant"], v["subtopics"], round(v["score"], 3)) for url, v in both.items()
        }

    add_topic("habitat", "hunting", options=("--source", "searxng", "--never", "warranty"))
    cats, cars = web.publish("habitat", range(5)), web.publish("cars", range(9))
    web.publish("hunting", range(4))
    cli("run").ok()
    cli("rate", "cats", cats[0], "relevant", "--subtopic", "habitat/forest").ok()
    cli("rate", "cats", cars[0], "irrelevant").ok()
    cli("topic", "edit", "cats", "--strictness", "fewer").ok()
    here = verdicts()
    (tmp_path / "cats.json").write_text(cli("export", "cats", "--format", "topic").ok().out)
    new_database("postgresql")
    cli("import", tmp_path / "cats.json", "--user", "bo@example.org").ok()
    there = verdicts()
    kept = {url for url in here if here[url][0]} - {url for url in there if there[url][0]}
    assert not kept
    assert there == here
    assert cli("import", tmp_path / "cats.json").status == 2
    assert "not a topic file" in cli("import", tmp_path / "examples.jsonl").err


@pytest.mark.parametrize("format", ["csv", "jsonl", "ris", "bibtex", "markdown", "bookmarks"])
def test_a_collection_is_exported(cli, web, add_topic, tmp_path, format):
    add_topic("habitat")
    urls, [reject, *_] = web.publish("habitat", range(3)), web.publish("cars", range(8))
    cli("run").ok()
    printed = cli("export", "cats", "--format", format).ok().out
    assert all(url in printed for url in urls)
    assert reject not in printed
    assert "3 hits" in cli("export", "cats", "--format", format, "-o", tmp_path / "out").ok().out
    assert (tmp_path / "out").read_bytes().decode() == printed
    assert cli("export", "cats", "--output", tmp_path / "out").status == 2


def test_an_export_refuses_an_unknown_ending_or_subtopic(cli, add_topic, tmp_path):
    add_topic("habitat")
    for options, cause in [
        (("-o", tmp_path / "hits.xlsx"), "No format ends in .xlsx"),
        (("-o", tmp_path / "hits.csv", "--subtopic", "habit"), "no subtopic 'habit'"),
    ]:
        result = cli("export", "cats", *options)
        assert (result.status, cause in result.err) == (2, True)
    assert not list(tmp_path.glob("hits.*"))
    cli("export", "cats", "-o", tmp_path / "hits.RIS", "--subtopic", "Habitat").ok()


def test_a_plain_list_does_not_undo_a_no_and_editorials_stay_apart(cli, add_topic, tmp_path):
    add_topic()
    rows = ["Editorial,Smith,2001", "Editorial,Wu,2020"]
    (tmp_path / "a.csv").write_text(
        f"title,author,year,status\n{rows[0]},Include\n{rows[1]},Exclude"
    )
    (tmp_path / "b.csv").write_text("\n".join(["title,author,year", *rows]))
    for name in ("a.csv", "b.csv"):
        cli("example", "add", "cats", tmp_path / name).ok()
    assert [one["relevant"] for one in examples(cli)] == [True, False]


@pytest.mark.parametrize(
    ("column", "cells", "relevant"),
    [
        ("exclude", ["yes", ""], [False, True]),
        ("included", ["", ""], [None, None]),
        ("label", ["Rejection sampling", "MCMC"], [True, True]),
        ("label", ["1", "2", "3"], [True] * 3),
    ],
)
def test_decisions_are_told_from_other_columns(cli, tmp_path, column, cells, relevant):
    rows = [f"Paper {number},{cell}" for number, cell in enumerate(cells)]
    (tmp_path / "a.csv").write_text("\n".join([f"title,{column}", *rows]))
    assert [
        one["relevant"] for one in cli("read", tmp_path / "a.csv", "--json").ok().lines
    ] == relevant
