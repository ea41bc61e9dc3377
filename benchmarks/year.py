"""A simulated year of nights on 20 topics: time, memory and storage as it goes on.

python -m benchmarks.year DATA

It uses SQLite, or the empty database that NIGHTSIFT_DATABASE_URL names. To keep it to minutes, only
one topic has examples, and so a model; the others reject by a rule. The encoder is off.
"""

import asyncio
import os
import random
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil
from sqlalchemy import func, select

from benchmarks.tasks import Labelled, load_corpus
from crawler.documents import Candidate, Document
from crawler.fetch.fetcher import Fetcher
from crawler.inputs.records import Record
from crawler.sources.search import Pages, Search
from nightsift.definitions import Definition
from nightsift.digest.outbox import queue_due, send_waiting
from nightsift.importing import Import
from nightsift.installation import Installation, open_installation
from nightsift.leases import topic_lease
from nightsift.night import Cause, open_shift
from nightsift.registration import register
from nightsift.run.progress import silent
from nightsift.settings import load_settings
from nightsift.sources import Offer
from storage import tables, topics

TOPICS, USERS, NIGHTS, NEW_A_NIGHT = 20, 5, 365, 25


@dataclass
class Endless:
    """Each night, abstracts with their words shuffled, so that none is a copy of another."""

    abstracts: Sequence[Labelled]

    async def pages(self, fetcher: Fetcher, search: Search) -> Pages:
        chance = random.Random(f"{search.query} {search.now}")
        yield [self._candidate(chance) for _ in range(NEW_A_NIGHT)]

    def _candidate(self, chance: random.Random) -> Candidate:
        one, key = chance.choice(self.abstracts), f"papers.invalid/{chance.getrandbits(64)}"
        words = chance.sample(one.text.split(), min(80, len(one.text.split())))
        return Candidate(key, f"https://{key}", one.title, " ".join(words), complete=True)


async def night(installation: Installation, source: Endless) -> None:
    with installation.database.read() as session:
        due = topics.due(session, installation.clock())
    async with open_shift(installation) as opened:
        shift = replace(opened, offers={"arxiv": Offer("Endless", source)})
        claim = shift.leases.take([topic_lease(topic.id) for topic in due])
        runs = [run async for _, run in shift.run(claim, due, silent, Cause.SCHEDULE)]
    if len(runs) < TOPICS or any(run.errors for run in runs):
        raise RuntimeError([run.errors for run in runs])
    queue_due(installation, patient=False)
    send_waiting(installation, silent, patient=False)


def register_all(installation: Installation, abstracts: Sequence[Labelled]) -> None:
    wanted = [one for one in abstracts if one.labels == abstracts[0].labels][:10]
    examples = Import([Record(Document(one.title, one.text), one.id, one.id) for one in wanted])
    for number in range(TOPICS):
        rules = {"must": ["learning"]} if number else {}
        typed = Definition(f"t{number}", [f"q{number}"], ["arxiv"], [], "nightly", rules=rules)
        given = Import if number else partial(replace, examples)
        register(installation, typed, f"{number % USERS}@example.org", given)


def main(data: Path) -> None:
    source, now = Endless(load_corpus(data, "arxiv")), datetime(2027, 1, 1, 12, tzinfo=UTC)
    with TemporaryDirectory() as home:
        settings = load_settings(
            {**os.environ, "NIGHTSIFT_HOME": home, "NIGHTSIFT_ENCODER": "none"}
        )
        with open_installation(settings, lambda: now) as installation:
            register_all(installation, source.abstracts)
            print(
                "| Night | CPU s a night | Memory, MB | Documents | With text |\n"
                + "|---" * 5
                + "|"
            )
            seconds = []
            for number in range(1, NIGHTS + 1):
                now, start = now + timedelta(days=1), time.process_time()
                asyncio.run(night(installation, source))
                seconds.append(time.process_time() - start)
                if number % 60 == 5:
                    with installation.database.read() as session:
                        with_text = func.count().filter(tables.Document.text != "")
                        stored, kept = session.execute(select(func.count(), with_text)).one()
                    memory = psutil.Process().memory_info().rss / 10**6
                    cost = median(seconds[-5:])
                    print(
                        f"| {number} | {cost:.2f} | {memory:.0f} | {stored} | {kept} |", flush=True
                    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
