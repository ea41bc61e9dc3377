"""Search and skip known: asks each of a topic's sources, and stores the unseen candidates."""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from hashlib import sha256

from crawler.fetch.fetcher import Fetcher
from crawler.query import AnyOf, Query, parse
from crawler.sources.feed import Feed
from crawler.sources.search import Findings, Source, Window, collect
from nightsift.run.progress import Progress
from nightsift.run.tally import Tally
from nightsift.sources import source_names, why_missing
from storage import candidates, topics, verdicts
from storage.database import Database
from storage.tables import Candidate, Topic


@dataclass(frozen=True)
class Search:
    source: Source
    query: Query | None
    typed: str = ""

    @property
    def key(self) -> str:
        return sha256(f"{self.source.name} {self.typed}".encode()).hexdigest()


async def search(
    database: Database,
    fetcher: Fetcher,
    topic: Topic,
    available: Mapping[str, Source],
    limit: int,
    now: datetime,
    tally: Tally,
    progress: Progress,
) -> None:
    def known(keys: Collection[str]) -> set[str]:
        with database.read() as session:
            return candidates.known(session, topic.id, keys)

    async def ask(one: Search) -> Findings:
        with database.read() as session:
            window = Window(topics.watermark(session, topic.id, one.key), now)
        try:
            return await collect(one.source.pages(fetcher, one.query, window), known, limit)
        except Exception as error:  # noqa: BLE001 - one source never stops the others
            return Findings([], [], error=f"its reply could not be read ({error!r:.200})")

    searches = _plan(topic, available, tally)
    progress("Searching", 0, len(searches))
    # All are asked at once but stored in order, so that no race decides whose snippet is kept.
    asked = [asyncio.create_task(ask(one)) for one in searches]
    for done, (one, answer) in enumerate(zip(searches, asked, strict=True), 1):
        findings = await answer
        _store(database, topic.id, tally.run_id, one, findings, now)
        _report(one, findings, tally)
        progress("Searching", done, len(searches))


def any_query(topic: Topic) -> Query | None:
    """What a document must match where no source has matched it; None takes everything."""
    return AnyOf(tuple(map(parse, topic.queries))) if topic.queries else None


def _plan(topic: Topic, available: Mapping[str, Source], tally: Tally) -> list[Search]:
    searches = []
    for name in source_names(topic.sources, topic.feeds, available):
        if name in available:
            searches += [Search(available[name], parse(typed), typed) for typed in topic.queries]
        else:
            tally.errors.append(f"{name}: {why_missing(name)}")
    return searches + [Search(Feed(url), any_query(topic)) for url in topic.feeds]


def _store(
    database: Database, topic_id: int, run_id: int, one: Search, findings: Findings, now: datetime
) -> None:
    with database.write() as session:
        known = candidates.known(session, topic_id, [found.key for found in findings.unseen])
        session.add_all(
            Candidate(topic_id=topic_id, run_id=run_id, query=one.typed or None, **asdict(found))
            for found in findings.unseen
            if found.key not in known
        )
        verdicts.set_matched(session, topic_id, [c.key for c in findings.again if c.matched])
        if findings.complete:
            topics.move_watermark(session, topic_id, one.key, now)


def _report(one: Search, findings: Findings, tally: Tally) -> None:
    tally.found.update(findings.keys)
    if findings.error and (line := f"{one.source.name}: {findings.error}") not in tally.errors:
        tally.errors.append(line)
    if findings.cut:
        tally.notes.append(
            f"{one.source.name}: there were more results than the {len(findings.unseen)} new ones "
            "taken; narrow the query, or raise NIGHTSIFT_MAX_RESULTS"
        )
