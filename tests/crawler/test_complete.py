"""Look-ups at the registries' real addresses, through a local proxy to a local server."""

import asyncio
import json
import ssl
from ipaddress import ip_network
from pathlib import Path
from urllib.parse import quote

import pytest

from crawler.documents import Document
from crawler.errors import CrawlError
from crawler.fetch.fetcher import Fetcher
from crawler.inputs.complete import complete
from crawler.inputs.read import Link, Upload, is_missing
from nightsift.inputs import as_examples, read_documents, to_judge, to_learn_from
from nightsift.settings import Settings
from tests.support import apis
from tests.support.web import Site, article

LOOPBACK = [ip_network("127.0.0.0/8")]
HOSTS = (
    "export.arxiv.org",
    "eutils.ncbi.nlm.nih.gov",
    "api.openalex.org",
    "api.crossref.org",
    "www.ebi.ac.uk",
)
OPENALEX, CROSSREF = "/works/doi:10.1000%2F1", "/works/10.1000%2F1"
TEXT = "The water rose quickly in the old harbour, and the fishermen moved their boats inland."


@pytest.fixture
def world(servers, authority, trust, monkeypatch):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(*HOSTS).configure_cert(tls)
    world, proxy = servers(Site(tls=tls)), servers(Site())
    world.routes = {
        "/api/query": apis.atom([apis.paper(1)], 1),
        "/entrez/eutils/efetch.fcgi": apis.pubmed([]),
        "/europepmc/webservices/rest/search": apis.europe_pmc([]),
        OPENALEX: json.dumps(apis.work(1, doi="https://doi.org/10.1000/1")),
    }
    proxy.tunnel_to = world.url.removeprefix("https://")
    monkeypatch.setenv("HTTPS_PROXY", proxy.url)
    trust()
    return world


def completed(document):
    async def run():
        async with Fetcher(LOOPBACK, 0) as fetcher:
            return await complete(document, fetcher)

    return asyncio.run(run())


def read(*inputs):
    return read_documents(inputs, Settings(home=Path(), allow_networks=LOOPBACK, host_delay=0))


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("10.1000/1", "High water"),
        (Link("https://doi.org/10.1000/1"), "High water"),
        (Link("arXiv:2701.00001"), "Where a<b holds."),
    ],
)
def test_an_identifier_is_resolved_through_its_registry(world, typed, text):
    [record], skipped = read(typed)
    assert (record.document.title, record.document.text, skipped) == ("Tide 1", text, [])
    assert len(world.requests) == 1


def test_a_paper_with_no_abstract_anywhere_still_gets_its_title(world, site):
    found = completed(Document("", "", f"{site.url}/gone", identifiers=("pmid:2",)))
    assert (found.title, found.text) == ("Tide 1", "")


def test_a_short_number_is_a_missing_path_and_no_pmid():
    assert [is_missing(name) for name in ("2027", "PMID:2027", "20270102")] == [True, False, False]


def test_the_next_registry_is_asked_and_the_record_keeps_what_it_had(world):
    del world.routes[OPENALEX]
    work = {"DOI": "10.1000/1", "title": ["Theirs"], "abstract": "<jats:p>Low water</jats:p>"}
    world.routes[CROSSREF] = json.dumps({"message": work})
    mine = Document("Mine", "", "https://a.example/", identifiers=("doi:10.1000/1",), year=2020)
    assert vars(completed(mine)) == vars(mine) | {"text": "Low water"}


def test_the_link_is_fetched_where_no_registry_knows_the_paper(world, site):
    url = site.add("/a", article("Theirs", TEXT))
    found = completed(Document("Mine", "", url, identifiers=("doi:10.1000/2",)))
    assert (found.title, found.text) == ("Mine", TEXT)


def test_a_record_that_cannot_be_completed_says_why(site):
    url = site.add("/a", "<p>Please verify you are human.")
    with pytest.raises(CrawlError, match="challenge"):
        completed(Document("Mine", "", url))
    with pytest.raises(CrawlError, match="no link"):
        completed(Document("Mine", ""))


def test_a_wrapped_address_is_fetched_at_its_target(site):
    url = site.add("/a", article("Tides", TEXT))
    [record], _ = read(f"https://www.google.com/url?url={quote(url, safe='')}")
    assert (record.origin, record.document.text) == (url, TEXT)


def test_links_in_a_file_are_not_fetched_and_so_cannot_be_judged(site):
    found = read(Upload("links.txt", site.add("/a", article("Tides", TEXT)).encode()))
    assert (len(found[0]), site.requests) == (1, [])
    [], [skipped] = to_judge(found)
    assert skipped.place == "links.txt, line 1"


def test_feeds_and_undecided_records_reach_a_topic_but_teach_nothing():
    found = read(
        Upload("a.csv", b"title,included\nA,1\nB,0\nC,"),
        Upload("b.opml", b'<opml><outline text="D" xmlUrl="https://a.example/"/></opml>'),
    )
    assert [record.relevant for record in as_examples(found)[0]] == [True, False, None, True]
    assert {record.relevant for record in as_examples(found, irrelevant=True)[0]} == {False}
    assert [record.document.title for record in to_learn_from(found)[0]] == ["A", "B"]
