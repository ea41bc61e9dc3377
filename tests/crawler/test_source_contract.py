"""What every source must do."""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass

import pytest

from crawler.errors import QuotaError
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
from nightsift.settings import Settings
from nightsift.sources import available_sources
from tests.support import apis
from tests.support.searching import search
from tests.support.web import Answer, redirect

PATHS = ("/", "/search", "/esearch.fcgi", "/efetch.fcgi", "/news/search", "/web/search")


@dataclass
class Case:
    kind: type
    api: Callable
    reach: int
    """A number of results that takes several pages, if the source has pages."""
    options: tuple = ()

    def serving(self, site, answer):
        for path in PATHS:
            site.add(path, answer)
        pace = {} if self.kind is Searxng else {"delay": 0}
        return self.kind(*self.options, url=site.url, **pace)

    def holding(self, site, numbers):
        return self.serving(site, self.api(list(numbers)))


CASES = [
    Case(Arxiv, apis.arxiv, 450),
    Case(EuropePmc, apis.europe_pmc, 450),
    Case(OpenAlex, apis.openalex, 250),
    Case(Pubmed, apis.pubmed, 250),
    Case(Crossref, apis.crossref, 450),
    Case(HackerNews, apis.hacker_news, 450),
    Case(Gdelt, apis.gdelt, 450),
    Case(Searxng, apis.searxng_api, 25),
    Case(Tavily, apis.tavily, 20),
    Case(Brave, apis.brave, 50, ("key",)),
    Case(BingNews, apis.bing_news, 12),
]
every = pytest.mark.parametrize("case", CASES, ids=lambda case: case.kind.__name__)


def test_no_source_is_left_out(home):
    settings = Settings(home=home, searxng_url="http://127.0.0.1", brave_key="key")
    offered = {type(offer.source) for offer in available_sources(settings).values()}
    assert offered == {case.kind for case in CASES}


@every
def test_results_come_in_order_with_their_titles(site, case):
    found = search(case.holding(site, range(3)))
    titles = [""] * 3 if case.kind is Brave else list(map(apis.title, range(3)))
    assert [one.title for one in found.unseen] == titles
    assert all(one.matched and "bing.com" not in one.url for one in found.unseen)
    assert found.complete


@every
def test_all_pages_are_read(site, case):
    found = search(case.holding(site, range(case.reach)))
    assert (len(found.unseen), found.complete) == (case.reach, True)


@every
def test_nothing_new_is_no_failure(site, case):
    found = search(case.holding(site, []))
    assert (found.unseen, found.complete) == ([], True)


@every
def test_only_unseen_candidates_count_against_the_limit(site, case):
    source = case.holding(site, range(case.reach))
    first = search(source, limit=case.reach - 5)
    assert (len(first.unseen), first.harvest.cut) == (case.reach - 5, True)
    second = search(source, known=first.harvest.keys, limit=5)
    assert (len(second.unseen), second.complete) == (5, True)


@every
@pytest.mark.parametrize(
    "answer",
    ["<html>Sign in", "", "[]", '{"results": 7}', "<a/>", Answer(status=404), redirect("/")],
    ids=["page", "blank", "list", "other JSON", "other XML", "404", "redirect"],
)
def test_a_malformed_reply_is_a_failure(site, case, answer):
    found = search(case.serving(site, answer))
    assert found.error
    assert not found.complete


@every
def test_a_429_is_a_spent_quota_and_is_not_waited_out(site, case):
    found = search(case.serving(site, Answer("Rate exceeded.", 429, {"Retry-After": 3600})))
    assert isinstance(found.paging.error, QuotaError)
    assert len(site.requests) == 1


@every
def test_a_time_out_is_a_failure_and_is_not_repeated(site, case):
    found = search(case.serving(site, lambda request: time.sleep(1)), timeout=0.1)
    assert "in time" in found.error
    assert len(site.requests) == 1


@every
@pytest.mark.parametrize(
    "typed", ['tide* OR “sea wall” -"C++"', "(прилив OR tide) (ti:x OR cat:a.B) -site:b.org", "a*"]
)
def test_any_query_can_be_put_to_it(site, case, typed):
    assert search(case.holding(site, range(3)), typed, languages=("de", "ja")).complete


@pytest.mark.parametrize("case", CASES[:4], ids=lambda case: case.kind.__name__)
def test_results_that_arrive_amid_a_backlog_are_late_but_not_lost(site, case):
    numbers, known, chance = list(range(900)), set(), random.Random(0)
    for night in range(7):
        for fresh in range(900 + 50 * night, 950 + 50 * night):
            numbers.insert(chance.randrange(len(numbers)), fresh)
        known |= search(case.holding(site, numbers), known=known, limit=200).harvest.keys
    assert len(known) == len(numbers)


@pytest.mark.parametrize("case", CASES[:4], ids=lambda case: case.kind.__name__)
def test_a_large_window_loses_none_of_each_nights_new_results(site, case):
    numbers, known = list(range(3000)), set()
    for night in range(3):
        numbers[:0] = fresh = range(3000 + 50 * night, 3050 + 50 * night)
        found = search(case.holding(site, numbers), known=known, limit=200)
        assert {one.title for one in found.unseen} >= set(map(apis.title, fresh))
        known |= found.harvest.keys
