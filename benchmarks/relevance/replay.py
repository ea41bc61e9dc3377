"""Night after night through the real run, database and digest, with a simulated reader."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from selectolax.lexbor import LexborHTMLParser

from benchmarks.relevance.measures import Figures
from benchmarks.tasks import Labelled, Task, quality
from classifier.encoder import Embedder
from crawler import text, urls
from crawler.documents import Candidate, Document
from crawler.fetch.fetcher import Fetcher
from crawler.inputs.records import Record
from crawler.sources.search import Pages, Search
from nightsift.definitions import Definition, checked
from nightsift.digest.outbox import queue_digest, send_waiting
from nightsift.examples import add_examples
from nightsift.hits import list_hits
from nightsift.installation import Installation, open_installation
from nightsift.ratings import rate, seen_at
from nightsift.run.flow import Flow
from nightsift.run.progress import silent
from nightsift.settings import Settings
from nightsift.sources import Offer
from nightsift.topics import add_topic
from nightsift.users import add_user
from storage.tables import Run, Topic

NIGHTS = 8

# From a document's place in the digest and whether it is relevant, to whether it gets a rating.
READERS: dict[str, Callable[[int, bool], bool]] = {
    "never rates": lambda place, relevant: False,
    "rates everything shown": lambda place, relevant: True,
    "rates the top five": lambda place, relevant: place < 5,
    "only says yes": lambda place, relevant: relevant,
    "only says no": lambda place, relevant: not relevant,
}


@dataclass
class _Tonight:
    """A source whose records need no fetching."""

    documents: dict[str, Labelled] = field(default_factory=dict)

    async def pages(self, fetcher: Fetcher, search: Search) -> Pages:
        yield [
            Candidate(urls.key(url), url, text.title(one.title), text.body(one.text), complete=True)
            for url, one in self.documents.items()
        ]


def replay(task: Task, draw: int, reader: str, encoder: Embedder) -> Iterator[Figures]:
    """For each night, the quality of its new hits before the reader has seen them."""
    examples, stream = task.split(draw)
    source, now = _Tonight(), datetime(2027, 1, 1, 3, tzinfo=UTC)
    with TemporaryDirectory() as home, open_installation(Settings(home=Path(home))) as installation:
        database = installation.database
        topic = _register(installation, task, examples, now)
        for night in range(NIGHTS):
            now += timedelta(days=1)
            source.documents = {
                f"https://corpus.invalid/{one.id}": one for one in stream[night::NIGHTS]
            }
            flow = Flow(
                database,
                Fetcher([], 0),
                {"replay": Offer("Replay", source)},
                len(stream),
                lambda: encoder,
                _at(now),
                silent,
            )
            [run] = asyncio.run(_run(flow, topic))
            if run is None or run.errors:
                raise RuntimeError(run and run.errors)
            with database.read() as session:
                kept = {
                    url for hit in list_hits(session, topic.id) for url in (hit.url, *hit.also_at)
                }
            tonight = source.documents
            hits = quality([tonight[url] for url in kept & tonight.keys()], tonight.values())
            yield {"F1": hits.f1, "recall": hits.recall, "precision": hits.precision}

            labels = {f"https://corpus.invalid/{one.id}": one.labels for one in stream}
            for place, url in enumerate(_shown(installation, topic, now)):
                if READERS[reader](place, bool(labels[url])):
                    with database.write() as session:
                        rate(
                            session,
                            session.get_one(Topic, topic.id),
                            seen_at(session, topic, url),
                            bool(labels[url]),
                            None,
                            now,
                        )


async def _run(flow: Flow, topic: Topic) -> list[Run | None]:
    return [run async for run in flow.run([topic.id])]


def _register(
    installation: Installation, task: Task, examples: list[Labelled], now: datetime
) -> Topic:
    definition = checked(Definition(task.name, [task.query], ["replay"], [], "nightly"), ["replay"])
    records = [
        Record(Document(text.title(one.title), text.body(one.text)), one.id, one.id, one.labels)
        for one in examples
    ]
    with installation.database.write() as session:
        topic = add_topic(session, add_user(session, "reader@example.org", "UTC"), definition, now)
        add_examples(session, topic, records, now)
    return topic


def _shown(installation: Installation, topic: Topic, now: datetime) -> list[str]:
    """The hits and the questions of tonight's digest, as the mail orders them."""
    queue_digest(replace(installation, clock=_at(now)), topic.user)
    return [
        link.attributes["href"] or ""
        for sending in send_waiting(installation, silent, patient=False)
        if sending.path
        for link in LexborHTMLParser(sending.path.read_bytes()).css("h3 a, .rewrite a, .question a")
    ]


def _at(moment: datetime) -> Callable[[], datetime]:
    return lambda: moment
