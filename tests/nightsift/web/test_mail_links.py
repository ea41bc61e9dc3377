from selectolax.lexbor import LexborHTMLParser

from tests.support.mail import html, listed, plain
from tests.support.stories import Story, story


def links(mail, text):
    found = LexborHTMLParser(html(mail)).css("a")
    return [link.attributes["href"] for link in found if link.text() == text]


def test_a_rating_link_changes_its_verdict_only_when_confirmed(public, app, cats, sink, hits):
    [mail], phone, before = sink.take(), app.stranger(), hits()
    assert set(listed(mail)) == set(before)
    link = links(mail, "Not relevant")[0]
    page = phone.page(link)
    assert (len(page.css(".card")), hits()) == (len(links(mail, "Relevant")), before)
    assert page.css_first(".card .primary").text() == "Not relevant"
    phone.submit(page.css_first(".card form").attributes["action"], do="no")
    assert set(hits()) == set(listed(mail)[1:])


def test_a_link_serves_no_other_verdict_or_purpose(public, app, cats, sink):
    [mail], phone = sink.take(), app.stranger()
    first, second = (link.partition("?")[0] for link in links(mail, "Relevant")[:2])
    forged = second.rpartition(".")[0] + "." + first.rpartition(".")[2]
    for url in (forged, first.replace("/rate/", "/unsubscribe/")):
        assert phone.post(url, data={"do": "no"}).status_code == 404


def test_on_loopback_the_mail_links_one_page_of_unrated_hits(app, cats, sink):
    [mail], browser = sink.take(), app.stranger()
    [link] = links(mail, "Rate these results")
    assert not links(mail, "Relevant")
    assert link in plain(mail)
    (_, action), *others = browser.cards(link).items()
    browser.submit(action, do="yes")
    assert browser.titles(link) == [title for title, _ in others]


def test_one_click_unsubscribes_and_a_scanner_does_not(public, app, cats, sink, cli, web):
    [mail], provider = sink.take(), app.stranger()
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    address = mail["List-Unsubscribe"].strip("<>")

    def mails_after_a_new_hit(number):
        web.publish("habitat", [number])
        return cli("run").ok() and len(sink.take())

    provider.page(address)
    assert mails_after_a_new_hit(10) == 1
    body = {"List-Unsubscribe": "One-Click"}
    assert provider.post(address, data=body, allow_redirects=False).status_code == 200
    assert mails_after_a_new_hit(11) == 0


def test_a_long_digest_is_cut_to_fit_gmail_and_loses_no_hit(public, cli, web, add_topic, sink):
    for number in range(6):
        add_topic(name=f"cats {number}")
    for number in range(20):
        web.page(f"/{number}", Story("", f"Ягуар {number} " * 9, story("habitat", number).text))
    cli("run").ok()
    [mail] = sink.take()
    assert 60_000 < len(mail.as_bytes()) < 102_000
    assert mail["Subject"].startswith("120 new hits")
    assert f"And {20 - len(listed(mail)) // 6} more" in plain(mail)
    assert not LexborHTMLParser(html(mail)).css("img, style, link, script")
