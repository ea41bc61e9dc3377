"""Searches over several topics and nights, to the sources' real addresses through a local proxy."""

import json
import ssl
from datetime import UTC, datetime, timedelta

import pytest

from storage import watermarks
from tests.support import apis
from tests.support.clock import installation_at, tick_at
from tests.support.mail import listed, plain
from tests.support.stories import german, story
from tests.support.web import Answer, Site, article, redirect, rss, status_feed

ARXIV, OPENALEX, GDELT = "/api/query", "/works", "/api/v2/doc/doc"
HOSTS = {
    "export.arxiv.org": (ARXIV, apis.arxiv),
    "api.openalex.org": (OPENALEX, apis.openalex),
    "www.ebi.ac.uk": ("/europepmc/webservices/rest/search", apis.europe_pmc),
    "hn.algolia.com": ("/api/v1/search_by_date", apis.hacker_news),
    "api.gdeltproject.org": (GDELT, apis.gdelt),
    "api.tavily.com": ("/search", apis.tavily),
}
SPENT = Answer(status=429, headers={"Retry-After": 3600})


@pytest.fixture
def world(servers, authority, trust, monkeypatch):
    """One local server that stands in for all the keyless APIs, which at first have nothing."""
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(*HOSTS).configure_cert(tls)
    world, proxy = servers(Site(tls=tls)), servers(Site())
    world.routes = {path: api([]) for path, api in HOSTS.values()}
    proxy.tunnel_to = world.url.removeprefix("https://")
    monkeypatch.setenv("HTTPS_PROXY", proxy.url)
    trust()
    return world


@pytest.fixture
def add(cli):
    def topic(name, *options, query="tide"):
        return cli("topic", "add", name, "--query", query, "--user", f"{name}@a.org", *options).ok()

    return topic


def hosts(world):
    return sorted(request.headers["Host"] for request in world.requests)


def openalex_queries(world):
    queries = [request.params["search.title_and_abstract"] for request in world.requests]
    world.requests.clear()
    return queries


def leave_quota(pages):
    now = datetime.now(UTC)
    with installation_at(now) as installation, installation.database.write() as session:
        spent = watermarks.spent(session, "openalex", now.date())
        watermarks.spend(session, "openalex", now.date(), 100 - pages - spent)


def test_a_topic_that_names_nothing_searches_all_that_needs_no_key(cli, world, add):
    assert "NIGHTSIFT_SEARXNG_URL" in add("ada").err
    cli("run").ok()
    assert hosts(world) == sorted(HOSTS)


def test_a_group_chooses_its_sources_and_a_key_ends_the_warning(cli, world, add, monkeypatch):
    assert "web source" not in add("ada", "--source", "papers").err
    cli("run").ok()
    assert hosts(world) == ["api.openalex.org", "export.arxiv.org", "www.ebi.ac.uk"]
    monkeypatch.setenv("NIGHTSIFT_TAVILY_KEY", "key")
    assert "web source" not in add("bo", "--source", "web").err
    assert "non-commercial" in add("cy", "--source", "Bing News").err


@pytest.mark.usefixtures("database_url")
def test_one_paper_from_two_sources_is_one_hit(cli, world, add, hits):
    doi = '<a:doi xmlns:a="http://arxiv.org/schemas/atom">10.1000/tide</a:doi>'
    world.add(ARXIV, apis.atom([apis.paper(1, doi)], 1))
    world.add(OPENALEX, json.dumps({"results": [apis.work(9, doi="https://doi.org/10.1000/TIDE")]}))
    add("cats", "--source", "papers")
    cli("run").ok()
    [hit] = hits().values()
    assert {hit["url"], *hit["also_at"]} == {
        "https://arxiv.org/abs/2701.00001",
        "https://doi.org/10.1000/tide",
    }


@pytest.mark.usefixtures("database_url")
def test_an_identical_search_is_made_once_and_serves_each_topic(cli, world, add):
    world.add(OPENALEX, apis.openalex([1, 2]))
    add("ada", "--source", "openalex", query="tide AND “sea wall”")
    cli("run").ok()
    world.add(OPENALEX, apis.openalex([3, 1, 2]))
    add("bo", "--source", "openalex", query='Tide "sea wall"')
    assert [line["new"] for line in cli("run", "--json").ok().lines] == [1, 3]
    assert len(world.requests) == 2


def test_a_source_keeps_its_pace_over_all_topics(cli, world, add):
    for name in ("ada", "bo"):
        add(name, "--source", "openalex", query=name)
    cli("run").ok()
    assert world.requests[1].at - world.requests[0].at >= 0.99


def test_a_source_that_is_down_is_asked_once_and_each_topic_hears(cli, world, add):
    world.add(ARXIV, "<html>Maintenance")
    for name in ("ada", "bo", "cy"):
        add(name, "--source", "arxiv", query=name)
    result = cli("run", "--json")
    assert result.status == 1
    assert [len(line["errors"]) for line in result.lines] == [1, 1, 1]
    assert len(world.requests) == 1


def test_a_search_that_breaks_its_source_goes_last_the_next_night(cli, world, add):
    empty = world.routes[OPENALEX]
    world.add(OPENALEX, lambda request: "" if "ada" in request.target else empty(request))
    for name in ("ada", "bo"):
        add(name, "--source", "openalex", query=name)
    assert [cli("run") and openalex_queries(world) for _ in range(2)] == [["ada"], ["bo", "ada"]]


@pytest.mark.usefixtures("database_url")
def test_a_daily_quota_goes_to_the_longest_unserved_search(cli, world, add):
    for name in ("ada", "bo", "cy"):
        add(name, "--source", "openalex", query=name)
    served = []
    for _ in range(4):
        leave_quota(1)
        result = cli("run")
        served += openalex_queries(world)
    assert served == ["ada", "bo", "cy", "ada"]
    assert "NIGHTSIFT_OPENALEX_KEY" in result.err


def test_quota_is_kept_for_a_search_that_is_due_later_in_the_day(cli, world, add):
    add("ada", "--source", "openalex", query="ada")
    cli("run").ok()
    add("bo", "--source", "openalex", "--schedule", "* * * * *", query="bo")
    leave_quota(1)
    assert [cli("run", name).status for name in ("ada", "bo")] == [1, 0]
    assert openalex_queries(world) == ["ada", "bo"]


def test_a_source_that_fails_keeps_its_window_open(world, add):
    add("ada", "--source", "arxiv")
    world.add(ARXIV, [SPENT, apis.arxiv([])])
    for days in (1, 9, 11):
        tick_at(datetime.now(UTC) + timedelta(days))
    starts = [request.params["search_query"].partition("[")[2][:8] for request in world.requests]
    assert starts[0] == starts[1] < starts[2]


def test_a_best_effort_sources_failures_are_reported_but_raise_no_alarm(cli, world, add, sink):
    world.add(GDELT, SPENT)
    add("ada", "--source", "web")
    assert all("gdelt: it takes no more" in cli("run").err for _ in range(3))
    assert not sink.take()


def test_a_key_that_a_source_echoes_reaches_no_report(cli, world, add, monkeypatch):
    monkeypatch.setenv("NIGHTSIFT_OPENALEX_KEY", "s3cret")
    world.add(OPENALEX, Answer('{"message": "s3cret may not"}', 400))
    add("ada", "--source", "openalex")
    result = cli("run", "--json")
    assert "may not" in result.out
    assert "s3cret" not in result.out + result.err + cli("topic", "show", "ada").out


def test_a_chosen_source_that_cannot_take_the_query_says_so(cli, world, add):
    add("ada", "--source", "gdelt", query="прилив")
    assert "can't search for `прилив`" in cli("run").ok().err


def test_exclusions_and_sites_hold_where_an_engine_ignores_them(cli, web, add, hits):
    wanted, _ = web.publish("habitat", [1]), web.publish("cars", [1])
    add("cats", "--source", "searxng", query="panther -gearbox -torque")
    add("none", "--source", "searxng", query="jaguar site:a.example")
    cli("run").ok()
    assert (list(hits()), hits(name="none")) == (wanted, {})


def test_languages_are_passed_on_and_applied_here(cli, web, add_topic, hits):
    english, wanted = web.publish("cars", [1]), web.page("/de", german("cars", 1))
    add_topic(options=("--source", "searxng", "--language", "German"))
    cli("run").ok()
    assert web.site.requests[0].params["language"] == "de"
    assert list(hits()) == [wanted]
    assert hits("--rejected")[english[0]]["reasons"] == ["Is not in German"]


@pytest.mark.usefixtures("database_url")
def test_hourly_polls_keep_the_items_that_a_feed_drops(cli, site, add_topic, sink):
    urls = [site.add(f"/{n}", article("Jaguar", story("habitat", n).text)) for n in range(3)]
    site.add("/feed", [rss([("Jaguar", url, "")]) for url in urls])
    add_topic(options=("--feed", f"{site.url}/feed", "--schedule", "0 0 29 2 *"))
    for minutes in (0, 30, 61):
        tick_at(datetime.now(UTC) + timedelta(minutes=minutes))
    assert (site.paths, sink.take()) == (["/feed"] * 2, [])
    assert cli("run", "--json").ok().lines[0]["new"] == 3
    assert sorted(listed(sink.take()[0])) == urls


def conditional(body):
    def answer(request):
        unchanged = request.headers.get("If-None-Match") == '"1"'
        return Answer(status=304) if unchanged else Answer(body, headers={"ETag": '"1"'})

    return answer


def test_an_unchanged_feed_is_not_sent_again_unless_a_topic_lacks_it(cli, site, add_topic):
    feed = site.add("/feed", conditional(rss([("Jaguar", f"{site.url}/log#1", "Seen")])))
    add_topic(options=("--feed", feed))
    cli("run").ok()
    assert cli("run", "--json").ok().lines[0]["found"] == 1
    add_topic(name="more", options=("--feed", feed))
    assert [line["new"] for line in cli("run", "--json").ok().lines] == [0, 1]
    assert ["If-None-Match" in one.headers for one in site.requests] == [False, True, False]


def test_a_private_feed_gets_its_login(cli, site, add_topic):
    add_topic(options=("--feed", site.add("/feed", rss([])).replace("//", "//me:secret@")))
    cli("run").ok()
    assert site.requests[0].headers["Authorization"] == "Basic bWU6c2VjcmV0"


@pytest.mark.usefixtures("database_url")
def test_an_old_shared_page_is_only_confirmed(cli, web, add_topic, hits):
    url = web.index(web.site.add("/a", conditional(article("Jaguar", story("cars", 1).text))))
    add_topic(name="first")
    cli("run").ok()
    add_topic()
    tick_at(datetime.now(UTC) + timedelta(8))
    asked = [one.headers.get("If-None-Match") for one in web.site.requests if one.path == "/a"]
    assert (asked, hits()[url]["title"]) == ([None, '"1"'], "Jaguar")


@pytest.mark.usefixtures("database_url")
def test_a_passing_failure_is_tried_again_and_a_lasting_one_is_not(cli, web, add_topic, hits, sink):
    add_topic("habitat")
    web.publish("cars", range(8))
    made = story("habitat", 1)
    late = web.index(f"{web.site.url}/late", "Dealer price", "Engine and gearbox.")
    web.index(f"{web.site.url}/gone", "Dealer", "Engine and brakes.")
    web.site.add("/late", Answer(status=503, headers={"Retry-After": 3600}))
    web.results.reverse()
    web.results.sort(key=lambda result: result["url"] == late)
    cli("run").ok()
    assert not hits()
    sink.take()
    web.site.add("/late", article(made.title, made.text))
    web.site.requests.clear()
    cli("run").ok()
    assert hits()[late]["unread"] is None
    assert [path for path in web.site.paths if path in ("/late", "/gone")] == ["/late"]


def test_a_paywalled_page_is_judged_on_its_teaser_and_never_on_the_wall(cli, web, add_topic, sink):
    add_topic()
    teaser = "A jaguar was seen on the river road at dawn, the first in the county for forty years."
    wall = "<p>Subscribe to continue reading. Already a subscriber? Log in.</p>"
    web.index(web.site.add("/a", article("Jaguar seen", teaser).replace("</p>", f"</p>{wall}")))
    web.results[0]["title"] = "Jaguar seen"
    cli("run").ok()
    text = plain(sink.take()[0])
    assert "river road" in text
    assert "Subscribe" not in text


@pytest.mark.usefixtures("database_url")
def test_a_search_serves_the_topics_that_are_due_later_in_the_night(cli, world, add, hits):
    day = datetime.now(UTC).replace(hour=0, minute=30) + timedelta(days=2)
    for name, hour in (("ada", 3), ("cats", 4)):
        cli("user", "add", f"{name}@a.org", "--timezone", "UTC").ok()
        add(name, "--source", "openalex", "--schedule", f"0 {hour} * * *")
    tick_at(day - timedelta(hours=12))
    world.requests.clear()
    world.add(OPENALEX, apis.openalex([1]))
    for hour in (3, 4):
        tick_at(day + timedelta(hours=hour))
    assert (len(world.requests), len(hits()), len(hits(name="ada"))) == (1, 1, 1)


def test_each_item_of_a_feed_that_reuses_one_link_is_new_once(cli, site, add_topic):
    add_topic(options=("--feed", f"{site.url}/feed"))
    counts = []
    for numbers in ([1], [2, 1], [3, 2], [3]):
        site.add("/feed", status_feed(f"{site.url}/status", numbers))
        counts.append(cli("run", "--json").ok().lines[0]["new"])
    assert counts == [1, 1, 1, 0]


def test_results_that_share_only_a_blurb_a_shell_or_a_form_stay_apart(cli, web, add_topic, hits):
    add_topic()
    shell = article("ClipTube", "Enjoy the videos you love, and share them with all your friends.")
    form = web.site.add("/login", article("Staff portal", "Give your name and your password."))
    for number, subject in enumerate(["corridors of Belize", "skulls and bites", "spots on film"]):
        web.index(f"{web.site.url}/gone/{number}", f"Jaguar {subject}", story("habitat", 1).text)
        web.index(web.site.add(f"/watch/{number}", shell), f"Watch the {subject} here")
        web.index(web.site.add(f"/inside/{number}", redirect(form)))
    cli("run").ok()
    assert len(hits()) == 9


def test_an_author_is_looked_for_in_a_feed_like_any_word(cli, site, add, hits):
    items = [("By Hinton", f"{site.url}/log#1", ""), ("By another", f"{site.url}/log#2", "")]
    add("cats", "--feed", site.add("/feed", rss(items)), query="au:Hinton")
    cli("run").ok()
    assert [hit["title"] for hit in hits().values()] == ["By Hinton"]
