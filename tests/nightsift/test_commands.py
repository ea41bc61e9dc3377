import json
import stat
from datetime import datetime

import pytest

from tests.support.stories import story, write_examples
from tests.support.web import article, free_port

ADD = ("topic", "add", "new", "--user", "bo@example.org")


@pytest.mark.usefixtures("database_url")
def test_bad_input_gets_one_line_and_changes_nothing(cli, add_topic, site):
    def state():
        return [cli(*what, "--json").out for what in (("topic", "list"), ("user", "list"))]

    add_topic("habitat")
    before = state()
    for arguments, remedy in [
        ((*ADD,), "--query"),
        ((*ADD, "--query", "(a"), "close it"),
        ((*ADD, "--query", "a", "--source", "bing"), "choose from"),
        ((*ADD, "--query", "a", "--feed", "a.example/feed"), "https://"),
        ((*ADD, "--query", "a", "--schedule", "often"), "minute hour"),
        ((*ADD, "--query", "a", "--example", "missing.txt"), "check the path"),
        ((*ADD, "--query", "a", "--example", f"{site.url}/gone"), "404"),
        ((*ADD, "--query", "a", "--never", ",".join(map(str, range(1001)))), "1000 rules"),
        ((*ADD, "--query", "a", "--block", "http://a.example/news"), "A block takes a site"),
        ((*ADD, "--query", "a", "--colour"), "--help"),
        (("topic", "add", "CATS", "--query", "a"), "topic edit"),
        (("topic", "add", "new", "--query", "a", "--user", "bo\nBcc: x"), "name@example.org"),
        (("topic", "edit", "cats", "--name", "x", "--schedule", "0 3 31 2 *"), "minute hour"),
        (("user", "add", "bo@example.org", "--timezone", "Mars"), "Europe/Paris"),
        (("user", "add", "ADA@example.org"), "give another address"),
        (("user", "edit", "ada@example.org", "--hour", "8"), "--digest daily"),
        (("user", "edit", "ada@example.org", "--weekday", "fri"), "--digest weekly"),
        (("example", "remove", "cats", "1", "999"), "example list"),
        (("rate", "cats", f"{site.url}/unseen", "relevant"), "example add"),
        (("run", "cats", "dogs"), "topic list"),
        (("hits", "cats", "--user", "bo@example.org"), "user list"),
    ]:
        result = cli(*arguments)
        assert (result.status, result.out, len(result.err.splitlines())) == (2, "", 1), arguments
        assert remedy in result.err
    assert state() == before


def test_a_run_says_what_its_digest_waits_for(cli, web, add_topic, sink):
    add_topic()
    assert "nothing new" in cli("run").ok().out
    web.publish("habitat", [1])
    cli("user", "edit", "ada@example.org", "--digest", "weekly", "--weekday", "SUN").ok()
    assert "Sundays at 07:00" in cli("run").ok().out
    assert not sink.messages
    cli("user", "edit", "ada@example.org", "--digest", "daily").ok()
    assert "Digest sent" in cli("run").ok().out


@pytest.mark.usefixtures("database_url")
def test_a_topic_can_be_edited_paused_resumed_and_removed(cli, add_topic):
    def shown():
        return cli("topic", "show", "Big Cats", "--json").ok().lines[0]

    cli("user", "add", "ada@example.org", "--timezone", "asia/tokyo").ok()
    add_topic("habitat", "hunting")
    cli("topic", "edit", "cats", "--name", "big cats", "--query", "a", "--query", "b").ok()
    assert (shown()["queries"], shown()["subtopics"]) == (["a", "b"], ["habitat", "hunting"])
    assert datetime.fromisoformat(shown()["next_run"]).hour == 18
    cli("user", "edit", "ada@example.org", "--timezone", "UTC").ok()
    assert datetime.fromisoformat(shown()["next_run"]).hour == 3

    cli("topic", "pause", "big cats").ok()
    assert cli("run", "--json").ok().lines == []
    assert len(cli("run", "big cats", "--json").ok().lines) == 1
    assert "paused" in cli("topic", "list").ok().out
    cli("topic", "resume", "big cats").ok()
    assert "0 found" in cli("topic", "show", "big cats").ok().out
    assert not shown()["paused"]
    cli("topic", "remove", "big cats").ok()
    assert cli("topic", "list", "--json").lines == []


def test_user_is_needed_only_where_it_is_not_plain(cli, add_topic):
    assert "--user" in cli("topic", "add", "x", "--query", "a").err
    add_topic()
    cli("topic", "add", "only-adas", "--query", "a").ok()
    add_topic(user="bo@example.org")
    assert "--user" in cli("topic", "add", "x", "--query", "a").err
    assert "--user" in cli("hits", "cats").err
    cli("hits", "only-adas").ok()


@pytest.mark.usefixtures("database_url")
def test_examples_are_added_once_updated_and_removed(cli, add_topic, site, tmp_path):
    def listing():
        lines = cli("example", "list", "cats", "--json").ok().lines
        return [(line["relevant"], line["subtopics"]) for line in lines]

    add_topic()
    file = write_examples(tmp_path / "some.jsonl", "habitat", each=2)
    url = site.add("/a", article("Cars", story("cars", 1).text))
    partly = cli("example", "add", "cats", file, tmp_path / "missing.txt")
    assert (partly.status, "2 added" in partly.out, "missing.txt" in partly.err) == (1, True, True)
    assert "2 already there" in cli("example", "add", "cats", file, "--subtopic", "Habitat").out
    cli("example", "add", "cats", url, "--subtopic", "roads").ok()
    assert listing() == [(True, ["habitat"]), (True, ["habitat"]), (True, ["roads"])]
    assert "1 updated" in cli("example", "add", "cats", url, "--irrelevant").out
    cli("example", "remove", "cats", file).ok()
    assert listing() == [(False, [])]


def test_saved_pages_that_name_one_address_stay_apart(cli, add_topic, tmp_path):
    add_topic()
    head = '<link rel="canonical" href="https://a.example/article.php">'
    for number in range(3):
        (tmp_path / f"{number}.html").write_text(
            article("Cats", story("habitat", number).text, head)
        )
    assert "3 added" in cli("example", "add", "cats", tmp_path).ok().out
    assert "3 already there" in cli("example", "add", "cats", tmp_path).ok().out


def test_read_shows_files_and_pages_and_goes_on_after_a_failure(cli, site, tmp_path, home):
    file = tmp_path / "saved.html"
    file.write_text(article("Saved", f"See {site.url}/linked for more on this."))
    url = site.add("/a", article("Live", "Text", '<meta name="date" content="2026-12-01">'))
    result = cli("read", file, f"{site.url}/gone", url, "--json")
    fields = ("origin", "url", "title", "published", "wall")
    assert [[line[name] for name in fields] for line in result.lines] == [
        [str(file), None, "Saved", None, False],
        [url, url, "Live", "2026-12-01", False],
    ]
    assert (result.status, "404" in result.err) == (1, True)
    assert "/linked" not in site.paths
    assert not home.exists()


@pytest.fixture
def stream(tmp_path):
    """Documents whose own labels are all wrong."""
    lines = [
        {"id": f"{kind}{n}", "text": story(kind, n).text, "labels": ["x"], "relevant": False}
        for kind in ("habitat", "hunting", "cars", "football")
        for n in range(5)
    ]
    (tmp_path / "stream.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return tmp_path / "stream.jsonl"


def test_sift_judges_every_document_with_no_database(cli, stream, tmp_path, home):
    examples = write_examples(tmp_path / "examples.jsonl", "habitat", "hunting")
    lines = cli("sift", stream, "--examples", examples, "--json").ok().lines
    assert len(lines) == 20
    assert {line["id"]: line["subtopics"] for line in lines if line["relevant"]} == {
        f"{kind}{n}": [kind] for kind in ("habitat", "hunting") for n in range(5)
    }
    assert all(line["reasons"] for line in lines)
    assert not home.exists()


def test_sift_with_no_examples_goes_by_the_query(cli, stream):
    lines = cli("sift", stream, "--query", "gearbox OR engine", "--json").ok().lines
    assert [line["id"] for line in lines if line["relevant"]] == [f"cars{n}" for n in range(5)]
    assert cli("sift", stream).status == 2


def test_the_home_is_its_owners_alone(cli, home):
    home.mkdir(mode=0o755)
    cli("topic", "list").ok()
    assert stat.S_IMODE(home.stat().st_mode) == 0o700


@pytest.mark.parametrize("url", ["postgresql://me:secret@127.0.0.1:{port}/db", "me:secret@db"])
def test_a_database_that_cannot_be_opened_is_named_without_its_password(cli, monkeypatch, url):
    monkeypatch.setenv("NIGHTSIFT_DATABASE_URL", url.format(port=free_port()))
    result = cli("topic", "list")
    assert (result.status, len(result.err.splitlines())) == (1, 1)
    assert "NIGHTSIFT_DATABASE_URL" in result.err
    assert "secret" not in result.err


def test_help_marks_inputs_as_repeatable_once(cli):
    usage = cli("read", "--help").ok().out.splitlines()[0]
    assert ("INPUT" in usage, usage.count("...")) == (True, 1)


def test_a_rating_says_when_other_verdicts_follow(cli, web, add_topic):
    add_topic()
    [url] = web.publish("habitat", [1])
    cli("run").ok()
    assert "the daemon or the next run" in cli("rate", "cats", url, "relevant").ok().err


def test_subtopics_share_the_spelling_of_their_parent(cli, web, add_topic, hits):
    add_topic()
    first, second = web.publish("habitat", [1, 2])
    cli("run").ok()
    cli("rate", "cats", first, "relevant", "--subtopic", "Wild/habitat").ok()
    cli("rate", "cats", second, "relevant", "--subtopic", "wild/hunting").ok()
    assert hits()[second]["subtopics"] == ["Wild/hunting"]


def test_a_subtopic_filter_may_have_stray_spaces_and_slashes(cli, web, add_topic):
    def exported(subtopic):
        lines = cli("export", "cats", "--format", "jsonl", "--subtopic", subtopic).ok().lines
        return [line["url"] for line in lines]

    add_topic()
    filed, unfiled = web.publish("habitat", [1, 2])
    cli("run").ok()
    cli("rate", "cats", filed, "relevant", "--subtopic", "wild/habitat").ok()
    assert exported("wild/") == exported("wild / habitat") == [filed]
    assert exported("") == [unfiled]
