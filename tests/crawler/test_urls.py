import pytest
from hypothesis import given, provisional
from hypothesis import strategies as st

from crawler import urls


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


@given(provisional.urls() | st.text().map("https://example.org/".__add__))
def test_cleaning_is_stable_and_keeps_the_key(typed):
    if url := urls.absolute(typed):
        cleaned = urls.clean(url)
        assert urls.clean(cleaned) == cleaned
        assert urls.key(cleaned) == urls.key(url)
