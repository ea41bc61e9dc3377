"""The sources that a topic can name, and which of them it searches."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from crawler.sources.arxiv import Arxiv
from crawler.sources.bing_news import BingNews
from crawler.sources.brave import Brave
from crawler.sources.crossref import Crossref
from crawler.sources.europe_pmc import EuropePmc
from crawler.sources.gdelt import Gdelt
from crawler.sources.hacker_news import HackerNews
from crawler.sources.openalex import OpenAlex
from crawler.sources.pubmed import Pubmed
from crawler.sources.search import Source
from crawler.sources.searxng import Searxng
from crawler.sources.tavily import Tavily
from nightsift.settings import Settings


class Group(StrEnum):
    PAPERS = "papers"
    WEB = "web"


@dataclass(frozen=True)
class Offer:
    """A source that is ready to be searched."""

    label: str
    source: Source
    group: Group | None = None
    """One with no group is searched only by topics that name it."""
    best_effort: bool = False
    """It fails on many nights, and nothing can be done about that."""
    daily_pages: int | None = None


Offers = Mapping[str, Offer]

SET_UP_LATER = {
    "searxng": "set NIGHTSIFT_SEARXNG_URL to your instance's address",
    "brave": "set NIGHTSIFT_BRAVE_KEY",
}
_TERMS = {
    "bingnews": "Bing News allows its feed for personal, non-commercial use only.",
    "brave": "Of Brave's results only the addresses are kept; check that your plan allows that.",
}
_WHOLE_WEB = ("searxng", "brave", "tavily", "gdelt", "bingnews")
_NO_DEPENDABLE_WEB = (
    "This topic has no dependable web source: the keyless ones often refuse to search. For one, "
    "set NIGHTSIFT_SEARXNG_URL to your own instance, or get a free NIGHTSIFT_TAVILY_KEY."
)


def available_sources(settings: Settings) -> Offers:
    openalex, tavily, brave = (
        key.get_secret_value() if key else None
        for key in (settings.openalex_key, settings.tavily_key, settings.brave_key)
    )
    searxng = settings.searxng_url
    offers = {
        "arxiv": Offer("arXiv", Arxiv(), Group.PAPERS),
        "europepmc": Offer("Europe PMC", EuropePmc(), Group.PAPERS),
        "openalex": Offer(
            "OpenAlex", OpenAlex(openalex), Group.PAPERS, daily_pages=1000 if openalex else 100
        ),
        "pubmed": Offer("PubMed", Pubmed(settings.contact)),
        "crossref": Offer("Crossref", Crossref(settings.contact)),
        "searxng": searxng and Offer("SearXNG", Searxng(searxng), Group.WEB),
        "brave": brave and Offer("Brave", Brave(brave), Group.WEB),
        "tavily": Offer("Tavily", Tavily(tavily), Group.WEB, best_effort=not tavily),
        "hackernews": Offer("Hacker News", HackerNews(), Group.WEB),
        "gdelt": Offer("GDELT", Gdelt(), Group.WEB, best_effort=True),
        "bingnews": Offer("Bing News", BingNews()),
    }
    return {name: offer for name, offer in offers.items() if isinstance(offer, Offer)}


def source_names(named: Sequence[str], feeds: Sequence[str], offers: Offers) -> list[str]:
    """The sources that a topic searches: those of both groups, if it names no source or feed."""
    names = []
    for name in named if named or feeds else list(Group):
        names += [member for member, offer in offers.items() if offer.group == name] or [name]
    return list(dict.fromkeys(names))


def cautions(named: Sequence[str], feeds: Sequence[str], settings: Settings) -> list[str]:
    """What a user should know about the sources that a topic searches."""
    offers = available_sources(settings)
    names = [name for name in source_names(named, feeds, offers) if name in offers]
    web = [offers[name] for name in names if name in _WHOLE_WEB]
    weak = [_NO_DEPENDABLE_WEB] if web and all(offer.best_effort for offer in web) else []
    return weak + [_TERMS[name] for name in names if name in _TERMS]


def why_missing(name: str, available: Collection[str]) -> str:
    if name in SET_UP_LATER:
        return f"it is not set up; {SET_UP_LATER[name]}"
    return f"there is no such source; choose from {', '.join([*Group, *available])}"


def without_keys(problem: str, offers: Offers) -> str:
    """A source may quote the key that it refuses."""
    for offer in offers.values():
        if key := getattr(offer.source, "key", None):
            problem = problem.replace(key, "…")
    return problem
