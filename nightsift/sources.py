"""The sources that a topic can name."""

from collections.abc import Callable, Mapping

from crawler.sources.arxiv import Arxiv
from crawler.sources.search import Source
from crawler.sources.searxng import Searxng
from nightsift.settings import Settings

# How to make each source, and what to do where it is not set up.
_SOURCES: dict[str, tuple[Callable[[Settings], Source | None], str]] = {
    "searxng": (
        lambda settings: Searxng(settings.searxng_url) if settings.searxng_url else None,
        "set NIGHTSIFT_SEARXNG_URL to your instance's address",
    ),
    "arxiv": (lambda settings: Arxiv(), ""),
}


def available_sources(settings: Settings) -> dict[str, Source]:
    return {name: source for name, (make, _) in _SOURCES.items() if (source := make(settings))}


def source_names(named: list[str], feeds: list[str], available: Mapping[str, Source]) -> list[str]:
    """The sources that a topic searches: all there are, if it names neither source nor feed."""
    return named if named or feeds else list(available)


def why_missing(name: str) -> str:
    if name not in _SOURCES:
        return f"there is no such source; choose from {', '.join(_SOURCES)}"
    return f"it is not set up; {_SOURCES[name][1]}"
