"""Search: takes one source through the searches of all the topics that run together."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta

from crawler.errors import CrawlError, QuotaError, RefusedQueryError
from crawler.fetch.fetcher import Fetcher
from crawler.sources.harvest import MAX_PAGES, Harvest, Paging, collect
from nightsift.installation import Clock
from nightsift.run.intake import new_harvest, report, take_in
from nightsift.run.plan import Asker, Shared, allowance, later_askers, plan
from nightsift.run.tally import Tally, health_after
from nightsift.sources import Offers, why_missing, without_keys
from storage import topics, watermarks
from storage.database import Database
from storage.tables import Health, Topic

# A source that has been answering is given up after more failures in a row than this.
_PATIENCE = 2
_OUT_OF_QUOTA = "its daily quota is spent or owed to searches that have waited longer"


@dataclass(frozen=True)
class Searcher:
    database: Database
    fetcher: Fetcher
    offers: Offers
    max_results: int
    clock: Clock
    tallies: Mapping[int, Tally]
    """By topic."""
    scheduled: bool
    """A run that someone asked for always searches afresh."""

    async def work_through(
        self, name: str, queue: Sequence[Shared], done: Callable[[Topic], None]
    ) -> None:
        missing = None if name in self.offers else CrawlError(why_missing(name, self.offers))
        breaker = _Breaker(missing)
        later = [] if breaker.outage else self._later_today(name)
        for at, shared in enumerate(queue):
            if self.scheduled and all(asker.is_served(self.clock()) for asker in shared.askers):
                self._use_up(name, shared)
            else:
                await self._search(name, shared, [*queue[at + 1 :], *later], breaker)
            for asker in shared.askers:
                done(asker.topic)

    async def _search(
        self, name: str, own: Shared, others: list[Shared], breaker: "_Breaker"
    ) -> None:
        now, asked = self.clock(), False
        with self.database.read() as session:
            later = later_askers(session, name, own, self.offers, now)
        waiting = [asker for asker in later if asker.topic.id not in self.tallies]
        shared = replace(own, askers=own.askers + waiting)
        harvests = [new_harvest(self.database, a.topic.id, self.max_results) for a in shared.askers]
        if breaker.outage:
            paging = Paging(0, error=breaker.outage)
        elif budget := self._budget(name, shared, others, now):
            paging = await self._ask(name, shared, harvests, budget, now)
            asked = bool(paging.pages) or not isinstance(paging.error, QuotaError)
            breaker.note(paging.error)
        else:
            problem = f"{_OUT_OF_QUOTA}; a key (NIGHTSIFT_{name.upper()}_KEY) brings more"
            paging = Paging(0, error=QuotaError(problem))
        for asker, harvest in zip(shared.askers, harvests, strict=True):
            if asker.topic.id in self.tallies:
                self._store(name, asker, harvest, paging, now if asked else None)
                self._report(name, asker, harvest, paging)
            elif paging.ended and not harvest.cut:
                self._store(name, asker, harvest, paging, now)

    def _use_up(self, name: str, shared: Shared) -> None:
        for asker in shared.askers:
            self.tallies[asker.topic.id].answered(name)
            with self.database.write() as session:
                if topics.hold(session, asker.topic.id):
                    session.merge(asker.watermark).ahead = False

    async def _ask(
        self, name: str, shared: Shared, harvests: list[Harvest], budget: int, now: datetime
    ) -> Paging:
        offer = self.offers[name]
        pages = offer.source.pages(self.fetcher, shared.search(now))
        paging = await collect(pages, shared.query, harvests, budget)
        if offer.daily_pages:
            with self.database.write() as session:
                watermarks.spend(session, name, now.astimezone(UTC).date(), paging.pages)
        return paging

    def _later_today(self, name: str) -> list[Shared]:
        """The searches of other topics that will want a share of the source's daily quota."""
        if not self.offers[name].daily_pages:
            return []
        now = self.clock()
        midnight = datetime.combine(now.astimezone(UTC) + timedelta(days=1), time(), UTC)
        with self.database.read() as session:
            due = [one for one in topics.due(session, midnight) if one.id not in self.tallies]
            return plan(session, due, self.offers, now).get(name, [])

    def _budget(self, name: str, shared: Shared, others: list[Shared], now: datetime) -> int:
        quota = self.offers[name].daily_pages
        if quota is None:
            return MAX_PAGES
        with self.database.read() as session:
            spent = watermarks.spent(session, name, now.astimezone(UTC).date())
        return min(MAX_PAGES, allowance(quota - spent, shared, others))

    def _store(
        self, name: str, asker: Asker, harvest: Harvest, paging: Paging, at: datetime | None
    ) -> None:
        """Even a search that was not made gets its watermark, so that its window stays open."""
        topic_id = asker.topic.id
        with self.database.write() as session:
            if not topics.hold(session, topic_id):
                return
            tally = self.tallies.get(topic_id)
            take_in(session, topic_id, tally.run_id if tally else None, name, asker.typed, harvest)
            watermark = session.merge(asker.watermark)
            watermark.asked_at, watermark.ahead = at or watermark.asked_at, tally is None
            if at and paging.ended and not harvest.cut:
                watermark.since = at

    def _report(self, name: str, asker: Asker, harvest: Harvest, paging: Paging) -> None:
        tally, chosen = self.tallies[asker.topic.id], name in asker.topic.sources
        report(tally, name, harvest)
        if paging.error:
            expected = not chosen and self.offers[name].best_effort
            health = Health.SPOTTY if expected else health_after(paging.error)
            tally.failed(name, self._explain(paging.error), health)
            return
        if paging.pages:
            tally.answered(name)
        if not paging.ended and not harvest.cut:
            tally.notes.add(f"{name}: only the first pages of `{asker.typed}` were read; narrow it")
        elif chosen and not paging.pages:
            tally.notes.add(f"{name}: it can't search for `{asker.typed}`; add another source")

    def _explain(self, error: CrawlError) -> str:
        problem = without_keys(str(error), self.offers)
        return problem if ";" in problem else f"{problem}; the next run asks for what was missed"


@dataclass
class _Breaker:
    """A source that is down or out of quota is not asked again: that would cost each search."""

    outage: CrawlError | None
    _patience: int = 0

    def note(self, error: CrawlError | None) -> None:
        if error is None:
            self._patience = min(self._patience + 1, _PATIENCE)
        elif not isinstance(error, RefusedQueryError):
            self._patience -= 1
            if self._patience < 0 or isinstance(error, QuotaError):
                self.outage = error
