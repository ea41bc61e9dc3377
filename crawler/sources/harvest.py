"""Takes the unseen candidates from a search's pages, for each topic that wants them."""

from collections.abc import Callable, Collection, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field, replace

from crawler.documents import Candidate
from crawler.errors import CrawlError
from crawler.matching import Content
from crawler.query import Query
from crawler.sources.replies import malformed
from crawler.sources.search import Pages

MAX_PAGES = 100


@dataclass
class Harvest:
    """One topic's share of the results. Only unseen candidates count against its limit."""

    known: Callable[[Collection[str]], set[str]]
    limit: int
    unseen: dict[str, Candidate] = field(default_factory=dict)
    again: list[Candidate] = field(default_factory=list)
    """The known candidates that were returned once more."""
    cut: bool = False
    """There were unseen candidates beyond the limit."""

    @property
    def keys(self) -> set[str]:
        return self.unseen.keys() | {candidate.key for candidate in self.again}

    def take(self, page: Sequence[Candidate]) -> None:
        seen = self.known({candidate.key for candidate in page})
        for candidate in page:
            if candidate.key in seen:
                self.again.append(candidate)
            elif len(self.unseen) < self.limit:
                self.unseen.setdefault(candidate.key, candidate)
            elif candidate.key not in self.unseen:
                self.cut = True


@dataclass(frozen=True)
class Paging:
    """How far a search got."""

    pages: int
    ended: bool = False
    """The source had no more."""
    error: CrawlError | None = None


async def collect(
    pages: Pages, query: Query, harvests: Sequence[Harvest], budget: int = MAX_PAGES
) -> Paging:
    """Page on until all harvests are cut or the budget is spent. A failure undoes nothing."""
    count = 0
    try:
        async with aclosing(pages):
            while count < budget and not all(harvest.cut for harvest in harvests):
                page = await anext(pages, None)
                if page is None:
                    return Paging(count, ended=True)
                count += 1
                # A whole record that does not fit has no page in which it still might.
                fitting = [one for one in matched(page, query) if one.matched or not one.complete]
                for harvest in harvests:
                    if not harvest.cut:
                        harvest.take(fitting)
    except CrawlError as error:
        return Paging(count, error=error)
    except Exception as error:  # noqa: BLE001 - one source never stops the others
        return Paging(count, error=malformed(type(error).__name__))
    return Paging(count)


def matched(page: Sequence[Candidate], query: Query) -> list[Candidate]:
    """The candidates with the query applied where the source has not; those that fit come first."""

    def fits(one: Candidate) -> bool:
        return Content("\n".join([one.title, one.snippet, *one.authors]), one.url).fits(query)

    judged = (one if one.matched else replace(one, matched=fits(one)) for one in page)
    return sorted(judged, key=lambda one: not one.matched)
