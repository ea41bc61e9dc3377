import json
from dataclasses import replace
from threading import Event

import pytest

from tests.support.mail import listed, plain
from tests.support.processes import installed
from tests.support.stories import Story, story
from tests.support.web import Answer, article, redirect, rss

pytestmark = pytest.mark.usefixtures("database_url")


def counts(result):
    [line] = result.lines
    return [line[name] for name in ("found", "new", "duplicates", "relevant")]


def test_copies_make_one_hit_in_one_night_and_across_nights(cli, web, add_topic, hits, sink):
    add_topic()
    made = story("habitat", 1)
    first = web.page("/first", made)
    web.index(f"{first}?utm_source=search")
    moved = web.index(web.site.add("/short-link", redirect(first)))
    reprint = web.page("/reprint", Story("", "Another headline", f"{made.text} Reprinted."))
    assert counts(cli("run", "--json").ok()) == [3, 3, 2, 1]
    assert [listed(mail) for mail in sink.take()] == [[first]]

    late = web.page("/late", replace(made, title="Yet another"))
    assert counts(cli("run", "--json").ok()) == [4, 1, 1, 0]
    assert {url: hit["also_at"] for url, hit in hits().items()} == {first: [moved, reprint, late]}
    assert not sink.take()


def test_of_two_new_copies_the_earlier_one_is_the_hit(cli, web, add_topic, hits):
    add_topic()
    for day in (9, 2):
        url = web.page(f"/{day}", story("habitat", 1), f'<meta name=date content="2026-12-0{day}">')
    cli("run").ok()
    assert list(hits()) == [url]


def test_a_fuller_copy_takes_over_without_a_second_mail(cli, web, add_topic, hits, sink):
    add_topic()
    made = story("habitat", 1, words=300)
    cut = web.page("/cut", replace(made, text=made.text[: len(made.text) * 78 // 100]))
    cli("run").ok()
    full = web.page("/full", made)
    cli("run").ok()
    assert {url: hit["also_at"] for url, hit in hits().items()} == {full: [cut]}
    assert len(sink.take()) == 1


def test_an_unreadable_page_is_judged_on_its_snippet_and_is_no_failure(cli, web, add_topic, hits):
    add_topic("habitat")
    web.publish("cars", range(8))
    wall = article("Just a moment...", "Checking your browser before you go on.")
    urls = [f"{web.site.url}/gone", web.site.add("/one", wall), web.site.add("/two", wall)]
    for number, url in enumerate(urls):
        web.index(url, f"Cats {number}", story("habitat", number).text[:200])
    assert counts(cli("run", "--json").ok()) == [11, 11, 0, 3]
    assert set(hits()) == set(urls)
    assert "404" in hits()[urls[0]]["unread"]


def test_results_on_a_private_network_are_not_fetched(cli, web, add_topic, hits, monkeypatch):
    monkeypatch.delenv("NIGHTSIFT_ALLOW_NETWORKS")
    add_topic()
    [url] = web.publish("habitat", [1])
    cli("run").ok()
    assert set(web.site.paths) == {"/search"}
    assert "not a public address" in hits()[url]["unread"]


def test_an_example_is_never_mailed_back(cli, web, add_topic, sink):
    by_url, *fresh = web.publish("habitat", range(4))
    web.publish("cars", range(8))
    web.page("/copy-of-a-file", story("habitat", 1000))
    add_topic("habitat", options=("--source", "searxng", "--example", by_url))
    cli("run").ok()
    assert sorted(listed(sink.take()[0])) == fresh


def test_a_feed_is_held_to_the_query_by_its_teaser_or_its_page(cli, site, add_topic, hits):
    in_teaser = site.add("/a", article("One", "Nothing here names the animal that was seen."))
    in_page = site.add("/b", article("Two", "Two jaguars were seen near the river last week."))
    neither = site.add("/c", article("Three", "A tapir was seen near the river last week."))
    items = [("One", in_teaser, "A jaguar"), ("Two", in_page, "Seen"), ("Three", neither, "Seen")]
    add_topic(options=("--feed", site.add("/feed", rss(items))))
    cli("run").ok()
    assert set(hits()) == {in_teaser, in_page}
    assert hits("--rejected")[neither]["reasons"] == ["Does not match your query"]
    assert "/search" not in site.paths


def test_one_users_feed_text_never_reaches_another(cli, web, add_topic, sink):
    url = web.index(f"{web.site.url}/gone", "Jaguar", "What the search engine shows.")
    feed = web.site.add("/feed", rss([("Jaguar", url, "For subscribers only.")]))
    add_topic(options=("--feed", feed))
    add_topic(user="bo@example.org")
    cli("run").ok()
    texts = {mail["To"]: plain(mail) for mail in sink.take()}
    assert "subscribers" in texts["ada@example.org"]
    assert "subscribers" not in texts["bo@example.org"]


def test_a_failing_source_stops_no_other_and_reaches_the_footer(cli, web, add_topic, sink):
    add_topic(options=("--source", "searxng", "--feed", f"{web.site.url}/feed?token=secret"))
    urls = web.publish("habitat", [1])
    result = cli("run", "--json")
    [mail] = sink.take()
    assert (result.status, listed(mail)) == (1, urls)
    assert result.lines[0]["errors"][0] in plain(mail)
    assert "404" in plain(mail)
    assert "secret" not in result.out + result.err + plain(mail)


@pytest.mark.parametrize(("status", "remedy"), [(503, "asks again"), (404, "check its address")])
def test_a_feeds_address_is_doubted_only_for_a_lasting_error(cli, site, add_topic, status, remedy):
    add_topic(options=("--feed", site.add("/feed", Answer("", status))))
    [error] = cli("run", "--json").lines[0]["errors"]
    assert error.endswith(remedy)


def test_each_lasting_failure_is_mailed_once(cli, web, add_topic, sink):
    add_topic(options=("--source", "searxng", "--feed", f"{web.site.url}/gone"))
    assert [cli("run") and len(sink.take()) for _ in range(4)] == [0, 0, 1, 0]
    web.site.add("/search", Answer(status=403))
    assert [cli("run") and len(sink.messages) for _ in range(4)] == [0, 0, 1, 1]
    assert "search.formats" in plain(sink.messages[0])


def test_a_cut_is_reported_and_the_next_run_takes_the_rest(cli, web, add_topic, monkeypatch):
    monkeypatch.setenv("NIGHTSIFT_MAX_RESULTS", "12")
    add_topic()
    web.publish("habitat", range(20))
    [first], [second] = cli("run", "--json").ok().lines, cli("run", "--json").ok().lines
    assert (first["new"], second["new"], second["notes"]) == (12, 8, [])
    assert "NIGHTSIFT_MAX_RESULTS" in first["notes"][0]


def test_only_a_complete_search_moves_the_watermark(cli, web, add_topic):
    def time_ranges():
        web.site.requests.clear()
        cli("run")
        return [request.params.get("time_range") for request in web.site.requests]

    add_topic()
    web.site.add("/search", ["broken", json.dumps({"results": []})])
    assert [time_ranges() for _ in range(3)] == [[None], ["week", "month", None], ["week", None]]


def test_text_that_databases_refuse_is_stored_tidied(cli, web, add_topic, hits):
    add_topic()
    url = web.index(f"{web.site.url}/gone", "Jaguar\0 \ud800\x1b[2J", "\0")
    cli("run").ok()
    assert hits()[url]["title"] == "Jaguar [2J"


def test_a_rating_is_the_last_word_and_teaches_the_next_run(cli, web, add_topic, hits, sink):
    assert "plain keyword alert" in add_topic().err
    cats, cars = web.publish("habitat", range(4)), web.publish("cars", range(8))
    cli("run").ok()
    assert "plain keyword alert" in plain(sink.take()[0])
    for url in cats[:3]:
        cli("rate", "cats", f"{url}?utm_source=mail", "relevant", "--subtopic", "wild / cats").ok()
    cli("rate", "cats", cars[0], "irrelevant").ok()
    new_cat, _ = web.publish("habitat", [9]), web.publish("cars", [9])
    cli("run").ok()
    assert listed(sink.take()[0]) == new_cat
    assert hits()[new_cat[0]]["subtopics"] == ["wild/cats"]
    assert set(hits()) == {*cats, *cars[1:], *new_cat}


def test_hits_can_be_searched_and_limited(cli, web, add_topic, hits):
    add_topic()
    web.publish("cars", range(3))
    url = web.page(
        "/ru", Story("", "Ягуар 100%", "A jaguar crossed the road at dawn, drivers said.")
    )
    cli("run").ok()
    assert list(hits("--search", "ягуар DAWN")) == list(hits("--search", "100%")) == [url]
    assert len(hits("--limit", 2)) == 2


def test_removing_a_user_leaves_anothers_collection_whole(cli, web, add_topic, hits):
    add_topic("habitat")
    add_topic(user="bo@example.org")
    urls = [*web.publish("habitat", range(3)), web.index(f"{web.site.url}/gone", "Jaguar")]
    cli("run").ok()
    cli("user", "remove", "ada@example.org").ok()
    assert list(hits()) == urls


@pytest.mark.parametrize("removed", ["cats", "private"])
def test_a_topic_removed_during_a_night_harms_no_other(cli, web, add_topic, sink, removed):
    def replace_a_topic(request):
        installed("topic", "remove", removed).ok()
        installed(
            "topic", "add", "new", "--feed", f"{web.site.url}/x", "--user", "bo@example.org"
        ).ok()
        return article("Jaguar", "Seen.")

    add_topic()
    private = web.site.add("/private", rss([("Jaguar", f"{web.site.url}/secret", "Private")]))
    add_topic(name="private", options=("--feed", private))
    web.index(web.site.add("/slow", replace_a_topic))
    assert [line["topic"] for line in cli("run", "--json").ok().lines] == list(
        {"cats", "private"} - {removed}
    )
    assert [mail["To"] for mail in sink.take()] == ["ada@example.org"]


def test_each_entry_of_a_changelog_is_a_hit_of_its_own(cli, site, add_topic, hits):
    add_topic(options=("--feed", f"{site.url}/feed"))
    log = site.add("/log", article("Jaguar changes", "All of them."))
    for items in (
        [("Jaguar 1", f"{log}#v1", "")],
        [("Jaguar 2", f"{log}#v2", ""), ("Jaguar", "", "")],
    ):
        site.add("/feed", rss(items))
        cli("run").ok()
    first, *others = hits()
    for url in others:
        cli("rate", "cats", url, "irrelevant").ok()
    assert (len(others), list(hits())) == (2, [first])


def test_pages_that_redirect_to_one_form_are_judged_on_their_snippets(cli, web, add_topic, hits):
    add_topic()
    form = web.site.add("/login", article("Sign in", "Give your name and password."))
    urls = [
        web.index(web.site.add(f"/{n}", redirect(form)), "Cats", story("habitat", n).text[:100])
        for n in range(3)
    ]
    cli("run").ok()
    assert list(hits()) == urls


def test_a_search_overrules_the_local_match_of_a_feed_item(cli, web, add_topic, hits):
    url = web.site.add("/a", article("Panthera onca", "It was seen near the river."))
    feed = web.site.add("/feed", rss([("Panthera onca", url, "")]))
    add_topic(options=("--source", "searxng", "--feed", feed))
    cli("run").ok()
    assert not hits()
    web.index(url)
    cli("run").ok()
    assert list(hits()) == [url]


def test_an_examples_text_teaches_in_place_of_a_snippet_but_stays_private(
    cli, web, add_topic, hits, tmp_path
):
    add_topic()
    url = web.index(f"{web.site.url}/gone", "Jaguar", "A teaser.")
    cli("run").ok()
    (tmp_path / "a.jsonl").write_text(json.dumps({"url": url, "text": "The whole long story."}))
    cli("example", "add", "cats", tmp_path / "a.jsonl").ok()
    assert (list(hits()), hits("--search", "whole")) == ([url], {})
    assert "whole long story" in cli("export", "cats", "--format", "topic").out


def test_one_topics_slow_page_keeps_no_other_from_reading(cli, site, other_site, add_topic, hits):
    fetched = Event()
    page = article("Jaguar", story("habitat", 1).text)
    slow = site.add("/slow", lambda request: fetched.wait(5) and page)
    quick = other_site.add("/quick", lambda request: fetched.set() or page)
    for name, url in (("cats", slow), ("more", quick)):
        add_topic(name=name, options=("--feed", site.add(f"/{name}", rss([("Jaguar", url, "")]))))
    cli("run").ok()
    assert hits()[slow]["unread"] is None
