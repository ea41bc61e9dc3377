from urllib.parse import quote

import pytest
from hypothesis import given, provisional
from hypothesis import strategies as st

from crawler import urls

SLUG = "jaguars-return-to-the-wetlands"
WRAPPERS = [
    "https://www.google.com/url?rct=j&sa=t&url={}&ct=ga&usg=AOv",
    "https://www.google.co.uk/url?q={}&sa=D",
    "https://www.google.de/url?q=jaguar&url={}",
    "https://scholar.google.com/scholar_url?url={}&hl=en",
    "http://www.bing.com/news/apiclick.aspx?ref=FexRss&aid=&tid=6A&url={}&c=12&mkt=en-us",
    "https://duckduckgo.com/l/?uddg={}&rut=1",
    "https://l.facebook.com/l.php?u={}&h=AT0",
    "https://www.linkedin.com/redir/redirect?url={}",
    "https://out.reddit.com/t3_1a?url={}&token=A",
    "https://www.youtube.com/redirect?q={}",
    "https://eur01.safelinks.protection.outlook.com/?url={}&data=05",
]
ADDRESSES = (provisional.urls() | st.text().map("https://example.org/".__add__)).map(urls.absolute)


@pytest.mark.parametrize(
    "spelling",
    [
        "http://example.org/a-b?x=1&y=2",
        "https://WWW.Example.org:443/a-b/?y=2&x=1",
        "https://example.org/c/../a%2db?x=1&utm_source=feed&y=2&fbclid=9#top",
        "https://name:secret@example.org/a-b?x=1&y=2",
    ],
)
def test_spellings_of_one_page_have_one_key(spelling):
    assert urls.key(spelling) == "example.org/a-b?x=1&y=2"


@pytest.mark.parametrize("other", ["/A", "/a?id=2", "/a#/b", ":8080/a", "/a%2Fb", "/a?utmost=1"])
def test_other_pages_have_other_keys(other):
    assert urls.key(f"https://example.org{other}") != urls.key("https://example.org/a")


@pytest.mark.parametrize(
    "address", ["javascript:alert(1)", "file:///x", "/relative", "", "http://a.org/" + "x" * 2000]
)
def test_only_web_addresses_are_usable(address):
    assert urls.absolute(address) is None


@pytest.mark.parametrize(
    "variant",
    [
        "amp.example.org/news/{}.html",
        "m.example.org/news/{}.html",
        "mobile.example.org/news/{}.html",
        "example.org/amp/news/{}.html",
        "example.org/news/amp/{}.html",
        "example.org/news/{}.html/amp/",
        "example.org/news/{}.amp.html",
        "example.org/news/{}.html.amp",
        "example.org/news/{}.html?amp",
        "example.org/news/{}.html?amp=1",
        "example.org/news/{}.html?outputType=amp",
        "example.org/news/{}.html;jsessionid=0A1",
        "www.google.com/amp/s/amp.example.org/news/{}.html",
        "example-org.cdn.ampproject.org/v/s/example.org/news/{}.amp.html?amp_js_v=0.1&usqp=mq3",
    ],
)
def test_amp_and_mobile_variants_have_the_key_of_their_page(variant):
    assert urls.key(f"https://{variant.format(SLUG)}") == f"example.org/news/{SLUG}.html"


def test_a_language_may_come_before_the_mobile_label():
    assert urls.key("https://de.m.example.org/wiki/Jaguar") == "de.example.org/wiki/Jaguar"


def test_a_variant_is_fetched_where_the_publisher_has_it():
    cached = f"https://www.google.com/amp/s/amp.example.org/{SLUG}?amp=1"
    assert urls.clean(cached) == f"https://amp.example.org/{SLUG}?amp=1"


@pytest.mark.parametrize(
    "page",
    [
        "example.org/tags/amp",
        "example.org/amp/about",
        "example.org/fuses?amp=30",
        "example.org/tree?ref=stable",
        "mobile.example.org/prices",
        "m.example.org",
        f"example.org/{SLUG}/ampere",
        f"example.org/{SLUG}-amp",
        f"amp.dev/{SLUG}",
        f"m.me/{SLUG}",
        f"mobile.co.uk/{SLUG}",
    ],
)
def test_what_only_looks_like_a_variant_keeps_its_key(page):
    assert urls.key(f"https://{page}") == page


@pytest.mark.parametrize("doubtful", ["example.org/a/amp", "amp.example.org/a?ref=rss"])
def test_a_doubtful_variant_shares_only_the_loose_key(doubtful):
    assert (
        urls.loose_key(f"https://{doubtful}") == "example.org/a" != urls.key(f"http://{doubtful}")
    )


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_a_redirector_gives_way_to_its_target(wrapper):
    target = "https://example.org/c++/a%20b?x=1&y=%26"
    assert urls.clean(wrapper.format(quote(f"{target}&utm_medium=rss", safe="+"))) == target


@pytest.mark.parametrize(
    "address",
    [
        "https://www.google.com/url?q=javascript:alert(1)",
        "https://www.google.com/url?url=file:///etc/hosts",
        "https://www.google.com/url?q=/search",
        "https://www.google.com/url?q=https://example.org/" + "{" * 700,
        "https://www.google.com/search?q=https://example.org/",
        "https://google.com.example.net/url?q=https://example.org/",
        "https://example.net/url?url=https://example.org/",
        "https://cdn.ampproject.org.example.net/c/s/example.org/a",
    ],
)
def test_only_a_known_wrapper_of_a_usable_address_is_undone(address):
    assert urls.clean(address) == address


@given(ADDRESSES.filter(bool))
def test_cleaning_is_stable_and_keeps_the_key(url):
    cleaned = urls.clean(url)
    assert urls.clean(cleaned) == cleaned
    assert urls.key(cleaned) == urls.key(url)


@given(ADDRESSES.filter(bool), st.lists(st.sampled_from(WRAPPERS), max_size=3))
def test_any_nesting_of_wrappers_is_undone(url, wrappers):
    wrapped = url
    for wrapper in wrappers:
        wrapped = wrapper.format(quote(wrapped, safe=""))
    assert urls.absolute(wrapped) is None or urls.clean(wrapped) == urls.clean(url)


@given(st.permutations(["a=1", "b=", "c=%C3%A9", "utm_id=7", "gclid=x", "amp=1"]), st.booleans())
def test_order_tracking_and_escapes_do_not_change_the_key(pairs, escaped):
    query = "&".join(pairs).replace("a=1", "%61=1" if escaped else "a=1")
    assert urls.key(f"https://example.org/p?{query}") == "example.org/p?a=1&b=&c=%C3%A9"


@given(st.lists(st.lists(st.sampled_from(["amp", "m", "news", "a.amp", "7"]), max_size=3)))
def test_short_paths_never_share_a_key(paths):
    pages = {"https://example.org/" + "/".join(path) for path in paths}
    assert len(set(map(urls.key, pages))) == len(pages)
