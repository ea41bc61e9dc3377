"""What is particular to each source. The replies are synthetic."""

import json
from datetime import date

import pytest

from crawler.errors import QuotaError, RefusedQueryError
from crawler.sources.arxiv import Arxiv
from crawler.sources.bing_news import BingNews
from crawler.sources.brave import Brave
from crawler.sources.crossref import Crossref
from crawler.sources.europe_pmc import EuropePmc
from crawler.sources.gdelt import Gdelt
from crawler.sources.hacker_news import HackerNews
from crawler.sources.openalex import OpenAlex
from crawler.sources.pubmed import Pubmed
from crawler.sources.searxng import Searxng
from crawler.sources.tavily import Tavily
from tests.support import apis
from tests.support.apis import atom, paper
from tests.support.searching import search
from tests.support.web import Answer, redirect


def asked(site, name):
    return [request.params.get(name) for request in site.requests]


def reply(results, failed=()):
    return json.dumps(
        {"results": results, "unresponsive_engines": [[n, "timeout"] for n in failed]}
    )


RESULT = {"url": "https://a.example/1", "engine": "one"}


@pytest.mark.parametrize(
    ("answers", "kept", "error"),
    [
        ([Answer(status=403)], 0, "search.formats"),
        ([redirect("/elsewhere")], 0, "redirects"),
        ([reply([], ["one"])], 0, "one: timeout"),
        ([reply([RESULT]), reply([], ["one"])], 1, "one: timeout"),
        ([reply([RESULT], ["two"]), reply([], ["two"])], 1, None),
        ([reply([RESULT, {"url": "javascript:x"}, {"url": None}, 7])], 1, None),
    ],
    ids=["JSON off", "redirect", "engines down", "down on page two", "another down", "odd results"],
)
def test_searxng_failures_are_told_from_results(site, answers, kept, error):
    site.add("/search", answers)
    findings = search(Searxng(site.url))
    assert len(findings.unseen) == kept
    assert error in findings.error if error else findings.error is None
    assert set(site.paths) == {"/search"}


@pytest.mark.parametrize(("still_down", "fails"), [([], True), (["one"], False)])
def test_an_engine_that_fails_only_the_search_for_recent_pages_is_a_failure(
    site, still_down, fails
):
    site.add("/search", [reply([], ["one"]), reply([RESULT | {"engine": "two"}], still_down)])
    found = search(Searxng(site.url), asked=1)
    assert (len(found.unseen), bool(found.error)) == (1, fails)


def test_arxivs_stray_empty_page_is_asked_for_again(site):
    url = site.add("/", [atom([paper(0)], 2), atom([], 2), atom([paper(1)], 2)])
    assert len(search(Arxiv(url, delay=0)).unseen) == 2


def test_arxivs_error_entry_is_no_paper(site):
    entry = "<entry><id>https://arxiv.org/api/errors#x</id><summary>bad range</summary></entry>"
    findings = search(Arxiv(site.add("/", Answer(atom([entry], 1), 400)), delay=0))
    assert (findings.unseen, findings.error) == (
        [],
        "it refused the query (bad range); simplify it",
    )


def test_searxng_is_asked_for_recent_pages_and_then_for_any_in_each_language(site):
    site.add("/search", apis.searxng_api([]))
    search(Searxng(site.url), asked=1, languages=("de", "en"))
    assert asked(site, "time_range") == ["week", "week", None, None]
    assert asked(site, "language") == ["de", "en"] * 2


def test_arxiv_is_asked_newest_first_with_two_weeks_of_overlap(site):
    extra = '<author><name>A. Wave</name></author><a:doi xmlns:a="a">10.1000/Tide</a:doi>'
    [found] = search(Arxiv(site.add("/", atom([paper(0, extra)], 1)), delay=0)).unseen
    window = "submittedDate:[202701050300 TO 202701200300]"
    assert asked(site, "search_query") == [f"all:tide AND {window}"]
    assert asked(site, "sortBy") + asked(site, "sortOrder") == ["submittedDate", "descending"]
    assert (found.url, found.snippet) == ("https://arxiv.org/abs/2701.00000", "Where a<b holds.")
    assert (found.published, found.complete) == (date(2027, 1, 15), True)
    assert (found.authors, found.identifiers) == (
        ("A. Wave",),
        ("arxiv:2701.00000", "doi:10.1000/tide"),
    )


@pytest.mark.parametrize(("prefix", "kept"), [("hol*", 2), ("volt*", 0)])
def test_a_prefix_that_arxiv_lacks_is_applied_here(site, prefix, kept):
    source = Arxiv(site.add("/", apis.arxiv([1, 2])), delay=0)
    assert len(search(source, f"cat:physics.ao-ph {prefix}").unseen) == kept
    assert asked(site, "search_query")[0].startswith("cat:physics.ao-ph AND submittedDate")


def test_a_query_for_another_site_costs_a_paper_source_nothing(site):
    assert search(OpenAlex(url=site.url), "tide site:a.example").complete
    assert not site.requests


def europe_pmc(*results):
    return json.dumps({"hitCount": len(results), "resultList": {"result": results}})


def test_europe_pmc_is_asked_again_when_it_sends_only_its_version(site):
    record = {
        "source": "MED",
        "id": "7",
        "pmid": "7",
        "abstractText": "<h4>Aim</h4>CO<sub>2</sub> in tides",
        "firstPublicationDate": "2027-06-01",
        "firstIndexDate": "2027-01-18",
    }
    bare = {"source": "MED", "id": "8", "doi": "10.1000/a#b"}
    source = EuropePmc(site.add("/", ['{"version": "6.9"}', europe_pmc(record, bare)]), delay=0)
    first, second = search(source, "tid* -ti:moon", languages=("de",)).unseen
    assert asked(site, "query")[1] == (
        "(TITLE_ABS:tid* NOT TITLE:moon) AND (LANG:ger) AND FIRST_IDATE:[2027-01-16 TO 2027-01-20]"
    )
    assert (first.url, first.published) == (
        "https://europepmc.org/article/MED/7",
        date(2027, 1, 18),
    )
    assert (first.snippet, first.identifiers) == ("Aim\nCO2 in tides", ("pmid:7",))
    assert (second.url, second.complete) == ("https://doi.org/10.1000/a%23b", False)


def test_europe_pmc_gives_the_last_days_before_a_backlog(site):
    search(EuropePmc(site.add("/", europe_pmc()), delay=0), since=10, asked=1)
    assert [query.partition("IDATE:")[2] for query in asked(site, "query")] == [
        "[2027-01-19 TO 2027-01-20]",
        "[2027-01-07 TO 2027-01-18]",
    ]


def test_openalex_gets_its_key_in_a_header_and_only_free_filters(site):
    work = apis.work(
        1, doi="https://doi.org/10.48550/arXiv.2701.00001", publication_date="2027-01-01"
    )
    source = OpenAlex("secret", site.add("/", json.dumps({"results": [work]})), delay=0)
    [found] = search(source, languages=("de", "en")).unseen
    [request] = site.requests
    assert request.headers["Authorization"] == "Bearer secret"
    assert "secret" not in request.target + repr(source)
    assert request.params["filter"] == (
        "from_publication_date:2026-12-20,to_publication_date:2027-01-20,language:de|en"
    )
    assert (found.url, found.snippet) == ("https://arxiv.org/abs/2701.00001", "High water")
    assert found.published is None


def test_pubmed_takes_no_identifier_from_a_papers_references(site):
    site.add("/esearch.fcgi", apis.pubmed([6]))
    site.add(
        "/efetch.fcgi",
        """<PubmedArticleSet><PubmedBookArticle><BookDocument><PMID>7</PMID>
        <Book><BookTitle>Tides</BookTitle></Book></BookDocument><PubmedBookData><ReferenceList>
        <Reference><ArticleIdList><ArticleId IdType="doi">10.1000/other</ArticleId></ArticleIdList>
        </Reference></ReferenceList></PubmedBookData></PubmedBookArticle></PubmedArticleSet>""",
    )
    [found] = search(Pubmed(url=site.url, delay=0), "tide* covid-19").unseen
    assert asked(site, "term")[0] == '("tide*"[tiab] AND "covid-19"[tiab])'
    assert (found.title, found.identifiers) == ("Tides", ("pmid:7",))


def test_crossrefs_bag_of_words_is_held_to_the_query(site):
    abstract = "<jats:title>Abstract</jats:title><jats:p>A sea wall.</jats:p>"
    items = [
        {"DOI": "10.1000/1", "title": ["Wall Street by the sea"]},
        {"DOI": "10.1000/2", "title": ["Tides"], "abstract": abstract},
    ]
    source = Crossref(url=site.add("/", json.dumps({"message": {"items": items}})), delay=0)
    [found] = search(source, '"sea wall"').unseen
    assert (found.url, found.snippet) == ("https://doi.org/10.1000/2", "A sea wall.")


def test_hacker_news_is_asked_once_for_each_alternative(site):
    post = {"objectID": "7", "title": "Ask HN: tides?", "url": None, "story_text": "It&#x27;s high"}
    source = HackerNews(site.add("/", json.dumps({"hits": [post], "nbPages": 1})), delay=0)
    [found] = search(source, '(tide OR "sea wall") harbour').unseen
    assert asked(site, "query") == ["tide harbour", '"sea wall" harbour']
    assert (found.url, found.snippet) == ("https://news.ycombinator.com/item?id=7", "It's high")


def test_gdelts_illegal_json_and_padded_titles_are_read(site):
    body = r'{"articles": [{"url": "https://a.example/1", "title": "Tide , it\'s high ( again )"}]}'
    [found] = search(Gdelt(site.add("/", body), delay=0), "tide AI", languages=("fr", "de")).unseen
    assert asked(site, "query") == ["tide (sourcelang:french OR sourcelang:german)"]
    assert (found.title, found.matched) == ("Tide, it's high (again)", False)


def test_gdelt_gets_the_options_that_it_can_take(site):
    search(Gdelt(site.add("/", "{}"), delay=0), "(AI OR robots) law")
    assert asked(site, "query") == ["robots law sourcelang:english"]


@pytest.mark.parametrize("key", [None, "secret"])
def test_tavily_is_keyless_only_without_a_key(site, key):
    search(Tavily(key, site.add("/", apis.tavily([])), delay=0), "tide site:a.example -moon")
    [request] = site.requests
    assert request.headers.get("Authorization") == (key and "Bearer secret")
    assert request.headers.get("X-Tavily-Access-Mode") == (None if key else "keyless")
    body = json.loads(request.body)
    assert (body["query"], body["include_domains"]) == ("tide", ["a.example"])


def test_bing_is_given_a_market_and_its_old_items_are_dropped(site):
    old = apis.bing_news([1]).body.replace("Jan 2027", "Jan 2021")
    assert not search(BingNews(site.add("/", old), delay=0), languages=("de",)).unseen
    assert asked(site, "mkt") == ["de-DE"]


@pytest.mark.parametrize(
    ("kind", "answer", "error", "words"),
    [
        (EuropePmc, '{"errCode": 404, "errMsg": "Bad field"}', RefusedQueryError, "Bad field"),
        (Gdelt, "The specified phrase is too short.", RefusedQueryError, "too short"),
        (Gdelt, "Please limit requests to one every 5 seconds.", QuotaError, "SEARXNG"),
        (OpenAlex, Answer('{"message": "No wildcards"}', 400), RefusedQueryError, "No wildcards"),
        (OpenAlex, Answer(status=409), QuotaError, "NIGHTSIFT_OPENALEX_KEY"),
        (OpenAlex, Answer(status=401), Exception, "refused the key"),
        (Tavily, Answer('{"error": {"code": "limit"}}'), QuotaError, "NIGHTSIFT_TAVILY_KEY"),
        (Tavily, Answer(status=432), QuotaError, "NIGHTSIFT_TAVILY_KEY"),
        (Crossref, Answer('{"message": [{"message": "No"}]}', 400), RefusedQueryError, "(No)"),
        (Pubmed, "<eSearchResult><ERROR>Backend</ERROR></eSearchResult>", Exception, "Backend"),
    ],
)
def test_failures_name_their_cause_or_remedy(site, kind, answer, error, words):
    site.routes = dict.fromkeys(["/", "/esearch.fcgi"], answer)
    found = search(kind(url=site.url, delay=0))
    assert isinstance(found.paging.error, error)
    assert words in found.error


def test_brave_tells_a_bad_key_from_a_bad_query(site):
    site.add("/news/search", Answer('{"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}', 422))
    assert "NIGHTSIFT_BRAVE_KEY" in search(Brave("key", site.url, delay=0)).error
    assert "400 characters" in search(Brave("key", site.url), "tide " * 60).error
