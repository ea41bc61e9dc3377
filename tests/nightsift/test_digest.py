import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright
from selectolax.lexbor import LexborHTMLParser

from nightsift.digest.passage import MAX_PASSAGE_CHARS, passage
from tests.support.mail import html, listed, plain
from tests.support.stories import Story, story


@pytest.mark.usefixtures("database_url")
def test_a_backlog_is_stored_whole_but_only_its_best_are_listed(cli, web, add_topic, hits, sink):
    add_topic("habitat")
    web.publish("habitat", range(30))
    web.publish("cars", range(40))
    cli("run").ok()
    [mail] = sink.take()
    assert len(hits()) == 30
    assert listed(mail) == list(hits())[:20]
    assert "And 10 more" in plain(mail)
    assert "And 10 more" in html(mail)
    cli("run").ok()
    assert not sink.take()


def test_one_mail_holds_a_users_topics_by_subtopic(cli, web, add_topic, sink):
    add_topic("habitat", "hunting")
    add_topic("cars", name="motors")
    for kind in ("habitat", "hunting", "cars", "football"):
        for n in range(3):
            web.page(f"/{kind}/{n}", story(kind, n), '<meta name="date" content="2026-12-01">')
    cli("run").ok()
    [mail] = sink.take()
    assert mail["Subject"] == "9 new hits: cats, motors"
    page, filed = LexborHTMLParser(html(mail)), []
    for node in page.css("h1, h2, h3"):
        if node.tag == "h2":
            subtopic = node.text()
        elif node.tag == "h3":
            filed.append(subtopic in node.text())
    assert filed == [True] * 9
    assert [node.text() for node in page.css("h1")] == ["cats", "motors"]
    assert page.css_first(".about").text() == "127.0.0.1 · 1 Dec 2026"
    assert page.css_first(".passage b")
    assert all(url in plain(mail) for url in listed(mail))


def test_pages_and_names_stay_text(cli, web, add_topic, sink):
    markup = '<img src=x onerror="alert(1)">'
    add_topic(name=f"{markup}\nBcc: eve@example.org é")
    web.page("/a", Story("", markup, f"A jaguar {markup} was seen here."))
    cli("run").ok()
    [mail] = sink.take()
    page = LexborHTMLParser(html(mail))
    assert not page.css("img")
    assert page.css_first("h3").text() == markup
    assert mail["Bcc"] is None
    assert mail["Subject"] == f"1 new hit: {markup} Bcc: eve@example.org é"


def test_with_no_mail_server_the_digest_is_saved_and_fits_a_phone(cli, web, add_topic, home):
    browser = shutil.which("chromium")
    if not browser:
        pytest.skip("Chromium is not installed")
    add_topic()
    web.page("/a", Story("", "Jaguar " + "long" * 40, story("habitat", 1).text))
    path = Path(cli("run").ok().out.rpartition("saved: ")[2].strip())
    assert path.parent == home / "digests"
    assert path.with_suffix(".eml").exists()
    with sync_playwright() as playwright:
        offline = ["--host-resolver-rules=MAP * ~NOTFOUND"]
        chromium = playwright.chromium.launch(executable_path=browser, args=offline)
        page = chromium.new_page(viewport={"width": 320, "height": 600})
        page.goto(path.as_uri())
        assert page.get_by_role("link", name="Jaguar").is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_the_passage_is_where_the_keywords_gather():
    text = "One battery. " + "Nothing of note here. " * 30 + "Flow batteries store wind. The end."
    pieces = passage(text, ["battery", "flow", "win"])
    assert [piece.text for piece in pieces if piece.marked] == ["Flow", "batteries"]
    assert "Flow batteries store wind." in "".join(piece.text for piece in pieces)


@given(st.text("ab .!(*系", max_size=900), st.lists(st.text("ab(*系", max_size=6), max_size=3))
def test_a_passage_is_a_short_true_quotation(text, keywords):
    quoted = "".join(piece.text for piece in passage(text, keywords)).removesuffix("…")
    assert quoted in " ".join(text.split())
    assert len(quoted) <= MAX_PASSAGE_CHARS
