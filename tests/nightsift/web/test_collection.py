import fastfeedparser
import pytest

from storage.tables import Suggestion
from tests.support.mail import plain
from tests.support.stories import Story, story
from tests.support.web import article

pytestmark = pytest.mark.usefixtures("database_url")


def tree(client, topic):
    links = client.page(topic).css("[aria-label=Subtopics] a")
    return [link.text(separator=" ") for link in links[1:]]


def test_a_topic_made_in_the_form_searches_at_once_and_mails_nothing(app, ada, web, sink):
    web.publish("habitat", range(3))
    web.publish("cars", range(8))
    made = story("habitat", 1000)
    linked = web.site.add("/liked", article("Liked", story("habitat", 1001).text))
    reply = ada.post(
        "/topics",
        data={"queries": '"jaguar"', "sources": "searxng", "links": f"{linked}\n{linked}/gone"},
        files={"files": ("a.txt", f"{made.title}\n{made.text}")},
    )
    assert "2 added, 1 skipped" in reply.text
    app.daemon.settle()
    assert sorted(ada.titles("/topics/1")) == [f"Jaguar habitat story {n}" for n in range(3)]
    assert (ada.page("/").css_first(".title").text(), sink.take()) == ("jaguar", [])


def test_noes_alone_bring_a_request_for_a_relevant_result(cli, web, add_topic, ada):
    def lesson():
        return [one.text() for one in ada.page("/topics/1").css(".lesson span:not([hidden]) b")]

    add_topic()
    web.publish("cars", range(10))
    [cat] = web.publish("habitat", [1])
    cli("run").ok()
    assert lesson() == ["Teach it what you want."]
    for title, card in ada.cards("/topics/1").items():
        if "cars" in title:
            ada.submit(card, do="no")
    assert lesson() == ["It needs a relevant one to learn from."]
    cli("rate", "cats", cat, "relevant").ok()
    assert lesson() == []


def test_search_and_filters(cli, web, add_topic, ada, other_site):
    add_topic()
    dated = '<meta name="date" content="2026-03-01">'
    web.page("/a", Story("", "Rivers", "The WHO says that jaguars swim after covid-19."), dated)
    web.page("/b", Story("", "Ягуар", "A jaguar 美洲豹在河里游泳 was seen swimming, says Zoë."))
    web.index(other_site.add("/c", article("Roads", "Swim, a jaguar did not; it walked.")))
    cli("run").ok()
    for params, titles in [
        ({"q": "swim"}, {"Rivers", "Ягуар", "Roads"}),
        ({"q": '"jaguar swims"'}, {"Rivers"}),
        ({"q": "who COVID-19"}, {"Rivers"}),
        ({"q": "ягуар zoë 游泳"}, {"Ягуар"}),
        ({"q": "泳游"}, set()),
        ({"q": "\" OR * NEAR( \0 ' :*&|!"}, set()),
        ({"site": "127.0.0.2"}, {"Roads"}),
        ({"since": "", "until": "2026-03-01"}, {"Rivers"}),
        ({"since": "2026-03-02"}, {"Ягуар", "Roads"}),
    ]:
        assert set(ada.titles("/topics/1", **params)) == titles, params


def test_pages_cover_the_collection_once(cli, web, add_topic, ada):
    add_topic()
    web.publish("habitat", range(30))
    cli("run").ok()
    first, second = (ada.titles("/topics/1", page=page) for page in (1, 2))
    assert first + second == [f"Jaguar habitat story {n}" for n in range(30)]


def test_a_rating_is_undone_whole_and_counts_toward_agreement(ada, cats, hits):
    before, [hit, other, *_] = hits(), ada.cards(cats).values()
    ada.submit(hit, do="no")
    ada.submit(other, do="yes")
    assert len(ada.titles(cats)) == 5
    assert "1 of 2 recent ratings" in ada.page(f"{cats}/settings").text()
    for card in (hit, other):
        ada.submit(card, do="undo")
    assert hits() == before


def test_the_daemon_applies_a_rating_without_a_search(app, cli, web, add_topic, ada):
    add_topic(options=("--source", "searxng", "--schedule", "0 0 29 2 *"))
    web.publish("habitat", range(5))
    web.publish("cars", range(8))
    ada.submit("/topics/1/run")
    app.daemon.settle()
    cards, asked = ada.cards("/topics/1"), len(web.site.requests)
    ada.submit(cards["Jaguar cars story 7"], do="star")
    for number in range(3):
        ada.submit(cards[f"Jaguar habitat story {number}"], do="yes")
    app.daemon.settle()
    kept = {f"Jaguar habitat story {n}" for n in range(5)} | {"Jaguar cars story 7"}
    assert (set(ada.titles("/topics/1")), len(web.site.requests)) == (kept, asked)


def test_unread_and_starred(ada, cats):
    (title, hit), *_ = ada.cards(cats).items()
    assert "jaguar" in ada.page(hit).css_first(".prose").text().lower()
    ada.submit(hit, do="read")
    ada.submit(hit, do="star")
    assert title not in ada.titles(cats, show="unread")
    assert (ada.titles(cats, show="starred"), ada.page("/").css_first(".badge").text()) == (
        [title],
        "5 unread",
    )
    ada.submit(f"{cats}/read")
    assert (ada.titles(cats, show="unread"), ada.titles(cats, show="starred")) == ([], [title])


def test_subtopics_are_added_moved_merged_and_removed(app, ada, cats):
    at = f"{cats}/subtopics"
    ada.submit(at, path=" wild / young ")
    ada.submit(ada.cards(cats)["Jaguar habitat story 0"], do="move", subtopic="Wild/young")
    ada.submit(f"{at}/move", old="hunting", path="wild/prey")
    assert tree(ada, cats) == ["habitat 2", "wild 4", "prey 3", "young 1"]
    assert [len(ada.titles(cats, subtopic=path)) for path in ("wild", "wild/", "wild / prey")] == [
        4,
        4,
        3,
    ]
    found = ada.api().get(f"/api{cats}/hits", params={"subtopic": "wild / prey/"})
    assert len(found.json()["items"]) == 3
    ada.submit(f"{at}/move", old="habitat", path="WILD/young")
    app.daemon.settle()
    assert tree(ada, cats) == ["wild 6", "prey 3", "young 3"]
    ada.submit(f"{at}/delete", old="wild")
    assert (tree(ada, cats), len(ada.titles(cats, subtopic=""))) == ([], 6)


def test_settings_are_checked_and_take_effect(app, ada, cats, cli):
    form = {"name": "cats", "queries": "jaguar", "sources": "searxng", "cron": "0 5 * * *"}
    reply = ada.post(f"{cats}/settings", data=form | {"queries": "(jaguar"})
    assert (reply.status_code, "parenthesis" in reply.text) == (422, True)
    page = ada.submit(f"{cats}/settings", **form, always='"cars story 3"')
    assert "05:00" in page.css_first("#activity").text()
    assert "6 hits, 8 rejected" in page.css_first(".chart").text()
    app.daemon.settle()
    assert "Jaguar cars story 3" in ada.titles(cats)
    ada.submit(f"{cats}/pause")
    assert cli("topic", "list", "--json").lines[0]["paused"]
    ada.submit(f"{cats}/delete")
    assert ada.get(cats).status_code == 404


def test_a_private_feed_holds_a_subtopic_until_it_is_reset(app, ada, cats):
    address = ada.page(cats, subtopic="hunting").css_first("link[rel=alternate]").attributes["href"]
    feed = fastfeedparser.parse(app.stranger().get(address).content)
    assert sorted(entry["title"] for entry in feed["entries"]) == [
        f"Jaguar hunting story {n}" for n in range(3)
    ]
    ada.submit("/account/feeds/reset")
    assert app.stranger().get(address).status_code == 404


def test_a_subscriber_reads_gets_later_hits_once_and_leaves(app, ada, cats, cli, web, sink):
    bo = app.sign_in("bo@example.org")
    ada.submit(f"{cats}/subscribers", email="bo@example.org")
    assert "invites you" in bo.page("/").text()
    assert bo.get(cats).status_code == 404
    bo.submit(f"{cats}/join")
    assert len(bo.titles(cats)) == 6
    feed = bo.page(cats).css_first("link[rel=alternate]").attributes["href"]

    def night(number):
        web.publish("habitat", [number])
        cli("run").ok()
        mails = [mail for mail in sink.take() if "1 new hit" in mail["Subject"]]
        return sorted(mail["To"][:2] for mail in mails)

    assert [night(10), night(10), night(11)] == [["ad", "bo"], [], ["ad", "bo"]]
    bo.submit(f"{cats}/leave")
    assert (night(12), bo.get(feed).status_code) == (["ad"], 404)


def test_a_view_is_exported_and_a_topic_file_comes_back_in(app, ada, cats):
    reply = ada.get(f"{cats}/export", params={"subtopic": "hunting", "format": "ris"})
    assert reply.text.count("TI  - Jaguar hunting") == reply.text.count("TY  -") == 3
    assert reply.headers["Content-Disposition"].endswith("cats.ris")
    bo, file = app.sign_in("bo@example.org"), ada.get(f"{cats}/export?format=topic").content
    topic = bo.post("/topics/import", files={"file": ("cats.json", file)}).url
    app.daemon.settle()
    assert bo.titles(topic.removeprefix(app.url)) == ada.titles(cats)


def test_the_box_explains_a_reject_and_one_step_makes_it_an_example(ada, cats, web):
    url = f"{web.site.url}/cars/1"
    assert "scored too low" in ada.submit(f"{cats}/why", url=url).text()
    ada.submit(f"{cats}/why/example", url=url, relevant="true")
    assert "Jaguar cars story 1" in ada.titles(cats)


def test_a_suggestion_is_mailed_once_and_accepted_in_one_step(app, ada, cats, cli, web, sink):
    with app.site.write() as session:
        session.add(Suggestion(topic_id=1, kind="query", value="ocelot", reason="A small cat."))
    sink.take()
    for number in (10, 11):
        web.publish("habitat", [number])
        cli("run").ok()
    assert ["ocelot" in plain(mail) for mail in sink.take()] == [True, False]
    ada.submit(ada.page(f"{cats}/settings").css_first("#suggestions li form").attributes["action"])
    assert cli("topic", "list", "--json").lines[0]["queries"] == ["jaguar", "ocelot"]
    ada.submit(f"{cats}/suggestions")
    app.daemon.settle()
    assert ada.get(f"{cats}/status").json() is None


def test_an_owners_uploads_stay_from_subscribers(app, ada, cats):
    bo, hit = app.sign_in("bo@example.org"), story("habitat", 1)
    ada.submit(f"{cats}/subscribers", email="bo@example.org")
    bo.submit(f"{cats}/join")
    notes = f"{hit.title}\n{hit.text} My source is Joe."
    assert "1 added" in ada.post(f"{cats}/examples", files={"files": ("a.txt", notes)}).text
    seen = bo.get(f"{cats}/export?format=jsonl").text + bo.api().get(f"/api{cats}/hits").text
    assert hit.title in seen
    assert "Joe" not in seen
    assert "story 100" not in seen


def test_a_view_is_marked_read_alone_and_its_feed_ends_with_its_subtopic(ada, cats):
    page = ada.page(cats, subtopic="hunting")
    ada.submit(page.css_first(".tools form").attributes["action"])
    assert len(ada.titles(cats, show="unread")) == 3
    ada.submit(f"{cats}/subtopics/move", old="hunting", path="HABITAT/prey")
    assert tree(ada, cats) == ["habitat 6", "prey 3"]
    assert ada.get(page.css_first("link[rel=alternate]").attributes["href"]).status_code == 410
