from nightsift.run.read import sites_in_turn
from tests.support.web import article


def test_sites_are_read_in_turn():
    addresses = {at: f"https://{site}.example/{at}" for at, site in enumerate("aaabbc")}
    assert sites_in_turn(addresses) == [0, 3, 5, 1, 4, 2]


def test_a_page_that_is_read_on_request_gets_the_operators_contact(cli, site, monkeypatch):
    monkeypatch.setenv("NIGHTSIFT_CONTACT", "ops@example.org")
    cli("read", site.add("/a", article("Tides", "High at noon."))).ok()
    assert "ops@example.org" in site.requests[-1].headers["User-Agent"]


def test_sift_matches_a_query_in_the_pages_own_language(cli, tmp_path):
    said = "Die alten Häuser werden nach Angaben der Stadt auch in diesem Jahr nicht mehr verkauft."
    (tmp_path / "a.html").write_text(article("Verkauf", said), "utf-8")
    [verdict] = cli("sift", tmp_path / "a.html", "--query", "Haus", "--json").ok().lines
    assert verdict["relevant"]
