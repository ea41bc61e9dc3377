import asyncio
import gzip
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from ipaddress import ip_network
from itertools import pairwise, repeat

import pytest

from crawler.errors import Failure, FetchError
from crawler.fetch.fetcher import Fetcher
from tests.support.web import Answer, Site, redirect


def fetch(*urls, allow="127.0.0.1/32", delay=0, timeout=30):
    """Each page's body, or the kind of its failure."""

    async def one(fetcher, url):
        try:
            return (await fetcher.page(url)).body
        except FetchError as error:
            return error.kind

    async def run():
        async with Fetcher([ip_network(allow)] if allow else [], delay, timeout) as fetcher:
            return await asyncio.gather(*(one(fetcher, url) for url in urls))

    return asyncio.run(run())


def gaps(site):
    return [later.at - earlier.at for earlier, later in pairwise(site.requests)]


def test_it_says_who_it_is_and_asks_for_robots_once(site):
    assert fetch(site.add("/a", "A"), site.add("/b", "B")) == [b"A", b"B"]
    assert site.paths == ["/robots.txt", "/a", "/b"]
    assert all(one.headers["User-Agent"].startswith("Nightsift/") for one in site.requests)


def test_robots_rules_hold_at_each_redirect(site):
    site.add("/robots.txt", "\ufeffUser-agent: nightsift\nDisallow: /private")
    private = site.add("/private", "secret")
    assert fetch(private, site.add("/door", redirect(private))) == [Failure.ROBOTS] * 2
    assert "/private" not in site.paths


def test_a_site_whose_robots_file_fails_is_left_alone(site):
    site.add("/robots.txt", Answer(status=501))
    assert fetch(site.add("/a", "A")) == [Failure.BUSY]
    assert "/a" not in site.paths


@pytest.mark.parametrize(("delay", "robots"), [(0.2, ""), (0, "User-agent: *\nCrawl-delay: 0.2")])
def test_requests_to_one_site_keep_their_distance(site, delay, robots):
    site.add("/robots.txt", robots)
    fetch(site.add("/a", "A"), site.add("/b", "B"), delay=delay)
    assert len(gaps(site)) == 2
    assert min(gaps(site)) >= 0.19


def test_a_busy_server_is_asked_again_when_it_says(site):
    busy = Answer(status=429, headers={"Retry-After": "1"})
    assert fetch(site.add("/a", [busy, "A"])) == [b"A"]
    assert gaps(site)[-1] >= 0.99


def test_a_long_retry_after_closes_the_whole_site(site):
    later = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    busy = site.add("/a", Answer(status=503, headers={"Retry-After": later}))
    assert fetch(busy, site.add("/b", "B")) == [Failure.BUSY] * 2
    assert site.paths == ["/robots.txt", "/a"]


def test_a_missing_page_is_not_asked_for_twice(site):
    assert fetch(f"{site.url}/gone") == [Failure.STATUS]
    assert site.paths.count("/gone") == 1


def test_a_site_that_stops_answering_is_given_up(site):
    urls = [site.add(f"/{n}", lambda request: time.sleep(1)) for n in range(10)]
    assert fetch(*urls, timeout=0.2) == [Failure.SILENCE] * 10
    assert site.paths == ["/robots.txt", "/0", "/1", "/2"]


def test_compressed_pages_are_inflated(site):
    assert fetch(site.add("/a", _gzipped(b"text"))) == [b"text"]


def _gzipped(body):
    return Answer(gzip.compress(body), headers={"Content-Encoding": "gzip"})


def _drip():
    while True:
        time.sleep(0.05)
        yield b"."


@pytest.mark.parametrize(
    ("answer", "timeout", "failure"),
    [
        (lambda: _gzipped(bytes(30_000_000)), 30, Failure.BODY),
        (lambda: Answer(repeat(bytes(65536))), 30, Failure.BODY),
        (lambda: Answer(b"plain", headers={"Content-Encoding": "gzip"}), 30, Failure.BODY),
        (lambda: Answer(_drip()), 1, Failure.TIMEOUT),
        (lambda: Answer(_drip()), 3600, Failure.TIMEOUT),
        (lambda: redirect("/a"), 30, Failure.REDIRECTS),
        (lambda: redirect("ftp://127.0.0.1/a"), 30, Failure.ADDRESS),
    ],
    ids=["bomb", "endless", "broken gzip", "too long", "dripping", "loop", "other scheme"],
)
def test_limits_end_a_bad_reply(site, answer, timeout, failure):
    assert fetch(site.add("/a", answer()), timeout=timeout) == [failure]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433"])
def test_loopback_is_not_dialled_by_default(site, host):
    url = site.add("/a", "A").replace("127.0.0.1", host)
    assert fetch(url, allow=None) == [Failure.ADDRESS]
    assert not site.requests


def test_a_redirect_cannot_leave_the_allowed_networks(site, other_site):
    assert fetch(site.add("/a", redirect(other_site.add("/b", "B")))) == [Failure.ADDRESS]
    assert not other_site.requests


def test_the_operators_endpoint_opens_no_way_for_pages(site):
    async def run():
        async with Fetcher([], 0) as fetcher:
            assert (await fetcher.api(site.add("/search", "found"), {})).body == b"found"
            await fetcher.feed(site.add("/admin", "secret"))

    with pytest.raises(FetchError, match="NIGHTSIFT_ALLOW_NETWORKS"):
        asyncio.run(run())
    assert site.paths == ["/search"]


def test_certificates_are_verified_against_ssl_cert_file(servers, tls, trust):
    url = servers(Site(tls=tls)).add("/a", "A")
    assert fetch(url) == [Failure.CERTIFICATE]
    trust()
    assert fetch(url) == [b"A"]


def test_the_environments_proxy_is_used_unless_no_proxy_says_otherwise(site, servers, monkeypatch):
    proxy = servers(Site())
    proxy.add("/a", "through the proxy")
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    url = site.add("/a", "direct")
    assert fetch(url) == [b"through the proxy"]
    assert proxy.requests[-1].target == url
    monkeypatch.setenv("NO_PROXY", "example.org,127.0.0.1")
    assert fetch(url) == [b"direct"]


def test_https_is_tunnelled_through_its_proxy(site, servers, tls, trust, monkeypatch):
    trust()
    monkeypatch.setenv("HTTPS_PROXY", site.url)
    secure = servers(Site(tls=tls))
    assert fetch(secure.add("/a", "A")) == [b"A"]
    assert site.requests[0].target == secure.url.removeprefix("https://")


def test_a_proxy_is_never_asked_for_a_refused_target(site, other_site, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", site.url)
    assert fetch(site.add("/a", redirect(f"{other_site.url}/b"))) == [Failure.ADDRESS]
    assert site.paths == ["/robots.txt", "/a"]


def test_bytes_that_come_on_an_idle_connection_are_not_the_next_reply(site):
    def then_more():
        yield b"A"
        time.sleep(0.05)
        yield b"HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nstale"

    first = site.add(
        "/a", Answer(then_more(), headers={"Content-Length": 1, "Connection": "keep-alive"})
    )
    assert fetch(first, site.add("/b", "B"), delay=0.3) == [b"A", b"B"]


def test_the_wait_before_a_page_is_its_crawl_delay_and_a_forbidden_one_has_none(site):
    site.add("/robots.txt", "User-agent: *\nCrawl-delay: 20\nDisallow: /private")

    async def wait_before(path):
        async with Fetcher([ip_network("127.0.0.1/32")], 1) as fetcher:
            return await fetcher.wait_before(site.url + path)

    assert 10 < asyncio.run(wait_before("/public")) <= 20
    with pytest.raises(FetchError, match="forbids"):
        asyncio.run(wait_before("/private"))
