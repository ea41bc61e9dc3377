"""How fast the web app answers with 100,000 hits in a collection, at rest and during a run.

python -m benchmarks.collection DATA

It uses SQLite, or the empty database that NIGHTSIFT_DATABASE_URL names.
"""

import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import requests
from sqlalchemy import insert, text

from benchmarks.processes import NIGHTSIFT, environment
from benchmarks.tasks import Labelled, load_corpus, load_task
from benchmarks.web import serving
from crawler import text as tidy
from crawler.documents import Document
from crawler.inputs.records import Record
from nightsift.definitions import Definition
from nightsift.importing import Import
from nightsift.installation import Installation, open_installation
from nightsift.registration import register
from nightsift.settings import load_settings
from storage import tables

HITS, RUNS, SITES, REQUESTS = 100_000, 1000, 2000, 40
Views = dict[str, Callable[[], str]]


def fill(installation: Installation, texts: Sequence[Labelled], hits: int = HITS) -> None:
    """Topic 1 gets them, and a fifth as many rejects. Texts repeat under other addresses."""
    chance, now = random.Random(0), datetime.now(UTC)
    times = [now - timedelta(days=RUNS - day) for day in range(RUNS)]
    with installation.database.write() as session:
        runs = [{"topic_id": 1, "started_at": at, "finished_at": at} for at in times]
        session.execute(insert(tables.Run), runs)
        for day, at in enumerate(times):
            batch = chance.choices(texts, k=hits * 6 // 5 // RUNS)
            sites = [f"site{int(SITES ** chance.random())}.example" for _ in batch]
            documents = [
                {"url": f"https://{site}/{day}/{one.id}", "site": site, "stored_at": at}
                | {"title": tidy.title(one.title), "text": tidy.body(one.text), "emphasis": ""}
                for one, site in zip(batch, sites, strict=True)
            ]
            stored = insert(tables.Document).returning(tables.Document.id)
            verdicts = [
                {"topic_id": 1, "run_id": day + 1, "document_id": key, "signature": b""}
                | {"relevant": place < hits // RUNS, "score": chance.random(), "matched": True}
                | {"subtopics": one.labels, "keywords": tidy.words(one.text)[20:24]}
                | {"published": at.date(), "stale": False, "delivery": tables.Delivery.COUNTED}
                for place, (one, key) in enumerate(
                    zip(batch, session.scalars(stored, documents), strict=True)
                )
            ]
            session.execute(insert(tables.Verdict), verdicts)
    if installation.database.engine.name == "postgresql":
        # As its autovacuum would have done over those years.
        with installation.database.outside_transaction() as connection:
            connection.execute(text("VACUUM ANALYZE"))


def views(texts: Sequence[Labelled]) -> Views:
    chance = random.Random(1)

    def words(count: int) -> str:
        """As they come in the texts, so common words are asked for most."""
        while len(found := tidy.words(chance.choice(texts).text)) < 20:
            pass
        start = chance.randrange(len(found) - count)
        return " ".join(found[start : start + count])

    def year() -> int:
        return datetime.now(UTC).year - chance.randrange(4)

    return {
        "List": lambda: f"page={chance.randint(1, 20)}",
        "List, any page": lambda: f"page={chance.randint(1, HITS // 25)}",
        "Subtopic": lambda: f"subtopic={chance.choice(chance.choice(texts).labels)}",
        "Unread, starred, rejected": lambda: (
            f"show={chance.choice(['unread', 'starred', 'rejected'])}"
        ),
        "Site": lambda: f"site=site{chance.randint(1, SITES)}.example",
        "Dates": lambda: f"since={(y := year())}-03-01&until={y}-03-09",
        "Search, a word": lambda: f"q={words(1)}",
        "Search, three words": lambda: f"q={words(3)}",
        "Search, a phrase": lambda: f'q="{words(2)}"',
    }


@contextmanager
def signed_in(
    variables: Mapping[str, str] | None = None,
) -> Iterator[Callable[..., requests.Response]]:
    command = [NIGHTSIFT, "serve", "--port", "0"]
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = next(line for line in server.stdout or () if line.startswith("http")).strip()
            session, base = requests.Session(), link.partition("/signin")[0]
            session.hooks["response"].append(lambda reply, **_: reply.raise_for_status())
            session.post(link)
            yield lambda path, method="GET", **more: session.request(method, base + path, **more)
        finally:
            server.terminate()


def report(name: str, seconds: list[float]) -> None:
    high = quantiles(seconds, n=20, method="inclusive")[-1]
    print(f"| {name} | {1000 * median(seconds):.0f} | {1000 * high:.0f} |", flush=True)


def measure(ask: Callable[..., requests.Response], kinds: Views) -> None:
    def timed(view: str) -> float:
        start = time.perf_counter()
        ask(f"/topics/1?{view}")
        return time.perf_counter() - start

    print("| Request | Median, ms | 95th percentile, ms |\n|---|---|---|")
    for name, view in kinds.items():
        report(name, [timed(view()) for _ in range(REQUESTS)])
    ask("/topics/2/run", "POST")
    seconds = []
    while ask("/topics/2/status").json():
        seconds += [timed(view()) for view in kinds.values()]
    report(f"All of them in turn, during a run ({len(seconds)} requests)", seconds)


def main(data: Path) -> None:
    texts = load_corpus(data, "20newsgroups") + load_corpus(data, "arxiv")
    examples, stream = load_task(data, "wire-export").split(0)
    records = [Record(Document(one.title, tidy.body(one.text)), one.id, one.id) for one in examples]
    with TemporaryDirectory() as home, serving() as web:
        web.publish(stream)
        database = os.environ.get("NIGHTSIFT_DATABASE_URL", "")
        variables = environment(
            home, web.url, host_delay=0, max_results=len(stream), database_url=database
        )
        with open_installation(load_settings(variables)) as installation:
            for name in ("large", "running"):
                definition = Definition(name, ["export"], ["searxng"], [], "0 0 29 2 *")
                given = partial(Import, records if name == "running" else [])
                register(installation, definition, "reader@example.org", given)
            fill(installation, texts)
        with signed_in(variables) as ask:
            measure(ask, views(texts))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
