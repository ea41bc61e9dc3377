import pytest

from crawler.read.page import read_html
from tests.support.web import article

TEASER = "The tide gauge at the harbour mouth has recorded its highest water in forty years."
OFFER = "<p>Unlimited access to all our journalism, on every device, for one euro a week.</p>"
PAID = '<script type="application/ld+json">{"@type":"Article","isAccessibleForFree":false}</script>'
CONSENT = (
    "<p>Nous et nos partenaires utilisons des cookies pour personnaliser la publicité.</p>"
    "<button><span>Tout accepter</span></button>"
)
NOTICES = {
    "challenge": article("Just a moment...", "This takes a few seconds."),
    "challenge in words": article("a.example", "Bitte bestätigen Sie, dass Sie ein Mensch sind."),
    "challenge in markup": '<iframe src="/_Incapsula_Resource?x=1"></iframe>',
    "script needed": "<noscript>You need to enable JavaScript to run this app.</noscript>",
    "consent": f"<title>Le Port</title><h1>Bienvenue</h1>{CONSENT}",
    "consent as a banner": f"<title>Le Port</title><div class=cookie-wall>{CONSENT}</div>",
    "not found by title": article("Page not found | Harbour News", TEASER),
    "not found by heading": f"<title>Harbour News</title><h1>Oops! 404</h1><p>{TEASER}",
    "not found in words": article("Порт", "Страница, которую вы ищете, не существует."),
}
ARTICLES = {
    "title begins alike": article("Access denied: the harbour's records", TEASER),
    "title ends alike": article("Trawler not found", TEASER),
    "quotes a challenge": article("Robots", f"{TEASER * 12} Sites say: verify you are human."),
    "dated": article("Forbidden", TEASER, '<meta name="date" content="2026-05-04">'),
    "recipe": article("Oat cookies", "These cookies are my personal favourite, and quick to bake."),
    "behind a banner": f"{article('Tides', TEASER)}<div class=cookie-banner>{CONSENT}</div>",
    "on tracking": article("Tracking", "We analyse the tracking of seals.") + "<a>Accepted</a>",
    "moved": article("Maps", "The content of the map room has been moved upstairs."),
    "a late remark": article("Tides", f"{TEASER * 2} JavaScript is required for the map."),
    "glossary": article("CAPTCHA - Glossary", "A puzzle that tells people from programs."),
    "newsletter": f"{article('Tides', TEASER)}<p>Subscribe to our newsletter</p>",
    "metered": f"{article('Tides', TEASER * 30, PAID)}<p>Subscribe to continue reading</p>",
}


@pytest.mark.parametrize("kind", NOTICES)
def test_a_notice_is_a_wall_with_no_text(kind):
    page = read_html(NOTICES[kind])
    assert (page.wall, page.text) == (True, "")


@pytest.mark.parametrize("kind", ARTICLES)
def test_a_real_page_is_no_wall(kind):
    assert not read_html(ARTICLES[kind]).wall


@pytest.mark.parametrize(
    "gate",
    [
        f"<h2>Subscribe to continue reading</h2>{OFFER}",
        f"<div><p>Cet article est réservé aux abonnés.</p>{OFFER * 9}</div>",
        f"<p>この記事は有料会員限定記事です</p>{OFFER}",
        f"<div class=paywall-box><a href=/buy>Prenumerera</a>{OFFER}</div>",
        PAID,
    ],
    ids=["English", "long offer", "Japanese", "by name", "declared"],
)
def test_a_paywall_leaves_its_teaser_and_none_of_its_own_words(gate):
    page = read_html(f"<article><h1>High water</h1><p>{TEASER}</p>{gate}</article>")
    assert (page.wall, page.title, page.text) == (True, "High water", TEASER)
