"""A topic on a corpus, driven through the product's own run, suggestions and database."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import select

from benchmarks.suggestions.corpus import Corpus
from crawler.documents import Document
from crawler.fetch.fetcher import Fetcher
from crawler.inputs.records import Record
from nightsift.definitions import Definition, checked
from nightsift.examples import add_examples
from nightsift.installation import Installation, open_installation
from nightsift.run.flow import Flow
from nightsift.run.progress import silent
from nightsift.settings import Settings
from nightsift.sources import Offer, Offers
from nightsift.suggestions import accept, refresh
from nightsift.topics import add_topic
from nightsift.users import add_user
from storage.suggestions import open_of
from storage.tables import Advice, Candidate, Suggestion, Topic, Verdict


@dataclass(frozen=True)
class Driven:
    """Documents go by their place in the corpus."""

    installation: Installation
    offers: Offers
    topic_id: int
    limit: int

    def run(self) -> None:
        database, clock = self.installation.database, self.installation.clock
        flow = Flow(database, Fetcher([], 0), self.offers, self.limit, lambda: None, clock, silent)

        async def run() -> None:
            async for one in flow.run([self.topic_id]):
                if one is None or one.errors:
                    raise RuntimeError(one and one.errors)

        asyncio.run(run())

    def suggest(self) -> dict[Advice, list[Suggestion]]:
        database, now = self.installation.database, self.installation.clock()
        asyncio.run(refresh(database, Fetcher([], 0), self.offers, self.topic_id, now))
        with database.read() as session:
            made = open_of(session, self.topic_id)
        return {kind: [one for one in made if one.kind is kind] for kind in Advice}

    def accept(self, chosen: Sequence[Suggestion]) -> None:
        with self.installation.database.write() as session:
            topic, now = session.get_one(Topic, self.topic_id), self.installation.clock()
            for one in chosen:
                accept(session, topic, session.get_one(Suggestion, one.id), now)

    def candidates(self) -> dict[int, tuple[int, bool]]:
        """Each one's verdict, and whether that is a hit."""
        query = select(Candidate.url, Verdict.id, Verdict.relevant).join_from(Candidate, Verdict)
        with self.installation.database.read() as session:
            rows = session.execute(query)
            return {int(url.rpartition("/")[2]): (key, hit) for url, key, hit in rows}


@contextmanager
def topic_on(
    corpus: Corpus, query: str, examples: Mapping[int, tuple[str, ...]], limit: int
) -> Iterator[Driven]:
    """Examples come with their subtopics. The filter works on words alone."""
    definition = checked(Definition("Topic", [query], ["corpus"], [], "nightly"), ["corpus"])
    given = [(corpus.documents[at], paths) for at, paths in examples.items()]
    records = [Record(Document(one.title, one.text), one.id, one.id, paths) for one, paths in given]
    with TemporaryDirectory() as home, open_installation(Settings(home=Path(home))) as installation:
        with installation.database.write() as session:
            user, now = add_user(session, "reader@example.org", "UTC"), installation.clock()
            topic = add_topic(session, user, definition, now)
            add_examples(session, topic, records, now)
        yield Driven(installation, {"corpus": Offer("Corpus", corpus)}, topic.id, limit)
