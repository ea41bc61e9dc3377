"""Gets what was read from a user's inputs ready to become a topic's examples, and stores it."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from crawler import identifiers
from crawler.documents import Document
from crawler.inputs.records import Record, Skipped, is_blank
from crawler.query import AnyOf, parse
from nightsift.definitions import checked, definition_of, with_feeds
from nightsift.documents import to_content
from nightsift.errors import UsageError
from nightsift.examples import Change, add_examples, lacks_text
from nightsift.fetching import new_fetcher
from nightsift.inputs import Read
from nightsift.installation import Installation
from nightsift.run.complete import completed
from nightsift.settings import Settings
from nightsift.sources import available_sources
from nightsift.subtopics import check_size
from nightsift.topics import redefine
from nightsift.wording import counted
from storage.database import chunks
from storage.tables import Topic

# More relevant records than this are a library rather than a choice of examples.
LARGE = 200
# Up to this many missing abstracts are fetched while the user waits.
_COMPLETED_AT_ONCE = 20
_PER_TRANSACTION = 2000


@dataclass(frozen=True)
class Import:
    records: list[Record] = field(default_factory=list)
    feeds: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    title_only: list[Skipped] = field(default_factory=list)
    """Records that are kept though their text could not be had."""
    completed: bool = True
    """Otherwise the missing texts are fetched in the background."""

    def fitting_none(self, queries: Sequence[str]) -> set[int]:
        """Of a large import, the places of the relevant records that fit none of the queries."""
        wanted = [(at, one.document) for at, one in enumerate(self.records) if one.relevant]
        if len(wanted) <= LARGE or not queries:
            return set()
        query = AnyOf(tuple(map(parse, queries)))
        unfit = {at for at, one in wanted if not is_blank(one) and not to_content(one).fits(query)}
        return unfit if len(unfit) < len(wanted) else set()

    def only_known(self, places: set[int]) -> "Import":
        records = enumerate(self.records)
        changed = [replace(one, relevant=None) if at in places else one for at, one in records]
        return replace(self, records=changed)

    def report(self, changes: Counter[Change]) -> list[str]:
        """Sentences. The skipped records' places and reasons are the caller's to show."""
        read = len(self.records) + len(self.feeds) + len(self.skipped)
        parts = [f"{changes[change]:,} {change}" for change in Change if changes[change]]
        parts += [f"{len(self.skipped):,} skipped"] if self.skipped else []
        lines = [f"Read {counted(read, 'record')}: {', '.join(parts)}."] if parts else []
        lacking = sum(one.relevant is not None and lacks_text(one.document) for one in self.records)
        if not self.completed and changes[Change.ADDED]:
            lines.append(f"The daemon or the next run fetches the text that {lacking:,} lack.")
        return lines + [f"Only the title was kept of {one}" for one in self.title_only]


def prepare(settings: Settings, reads: Sequence[Read]) -> Import:
    records, feeds = [], []
    skipped = [one for _, unread in reads for one in unread]
    for record in (one for found, _ in reads for one in found):
        try:
            check_size(record.subtopics)
        except UsageError as error:
            skipped.append(Skipped(str(record.id), str(error).rstrip(".")))
            continue
        if record.is_feed:
            feeds.append(record.document.url or "")
        else:
            records.append(replace(record, document=_addressed(record.document)))
    lacking = [
        at for at, r in enumerate(records) if r.relevant is not None and lacks_text(r.document)
    ]
    if len(lacking) > _COMPLETED_AT_ONCE:
        return Import(records, feeds, skipped, completed=False)
    title_only: list[Skipped] = []
    outcomes = asyncio.run(_complete(settings, [records[at].document for at in lacking]))
    for at, outcome in zip(lacking, outcomes, strict=True):
        if isinstance(outcome, Document):
            records[at] = replace(records[at], document=outcome)
        else:
            problem = Skipped(str(records[at].id), outcome)
            (skipped if is_blank(records[at].document) else title_only).append(problem)
    usable = [one for one in records if one.relevant is None or not is_blank(one.document)]
    return Import(usable, feeds, skipped, title_only)


def store(installation: Installation, topic_id: int, given: Import) -> Counter[Change]:
    """In several transactions, so that others can write. Importing again finishes a broken one."""
    changes: Counter[Change] = Counter()
    for batch in chunks(given.records, _PER_TRANSACTION):
        with installation.database.write() as session:
            topic, now = session.get_one(Topic, topic_id), installation.clock()
            changes += add_examples(session, topic, batch, now, complete=not given.completed)
    return changes


def add_to_topic(installation: Installation, topic_id: int, given: Import) -> Counter[Change]:
    changes: Counter[Change] = Counter()
    if given.feeds:
        with installation.database.write() as session:
            topic = session.get_one(Topic, topic_id)
            before, offers = definition_of(topic), available_sources(installation.settings)
            after = checked(with_feeds(before, given.feeds), [*offers, *topic.sources])
            redefine(session, topic, after, installation.clock())
        changes[Change.FOLLOWED] = len(after.feeds) - len(before.feeds)
        changes[Change.KEPT] = len(given.feeds) - changes[Change.FOLLOWED]
    return changes + store(installation, topic_id, given)


def _addressed(document: Document) -> Document:
    """A bare identifier needs an address to be told from the others."""
    if document.url or not is_blank(document) or not document.identifiers:
        return document
    return replace(document, url=identifiers.address(document.identifiers[0]))


async def _complete(settings: Settings, documents: Sequence[Document]) -> list[Document | str]:
    async with new_fetcher(settings) as net:
        return await asyncio.gather(*(completed(document, net) for document in documents))
