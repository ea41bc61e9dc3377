"""The user's word on documents: examples that they bring, and ratings."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum

from sqlalchemy.orm import Session

from crawler import urls
from crawler.duplicates import Fingerprint
from crawler.inputs.records import Record
from nightsift.documents import to_row
from nightsift.errors import UsageError
from nightsift.groups import Groups, find_group, fingerprint_of
from nightsift.topics import judge_again
from storage import documents, examples
from storage.tables import Delivery, Document, Example, Topic, Verdict


class Change(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    KEPT = "already there"


def add_examples(
    session: Session, topic: Topic, records: Sequence[Record], now: datetime
) -> Counter[Change]:
    """A copy of a document that the topic has is no second example: it updates the first."""
    rows = [to_row(record.document, now, topic_id=topic.id) for record in records]
    fingerprints = [fingerprint_of(row) for row in rows]
    groups = Groups(session, topic.id, fingerprints)
    given = {example.verdict: example for example in examples.of_topic(session, topic.id)}
    spellings = _spellings(session, topic)
    changes: Counter[Change] = Counter()
    for record, row, fingerprint in zip(records, rows, fingerprints, strict=True):
        verdict = _group_of(groups, topic, row, fingerprint)
        groups.index(verdict, fingerprint)
        new = verdict not in given
        if new:
            given[verdict] = Example(
                verdict=verdict,
                origin=record.origin,
                rated=verdict.run_id is not None,
                subtopics=[],
            )
            session.add(given[verdict])
        example = given[verdict]
        before = (example.relevant, example.subtopics)
        _say(example, record.relevant, [*example.subtopics, *record.subtopics], spellings)
        same = before == (example.relevant, example.subtopics)
        changes[Change.ADDED if new else Change.KEPT if same else Change.UPDATED] += 1
    groups.save()
    if changes.keys() - {Change.KEPT}:
        judge_again(session, topic, now)
    return changes


def rate(
    session: Session,
    topic: Topic,
    url: str,
    relevant: bool,
    subtopics: Sequence[str],
    now: datetime,
) -> Verdict:
    """Make a document that the topic has seen an example. Subtopics given replace earlier ones."""
    if subtopics and not relevant:
        raise UsageError("An irrelevant document has no subtopics; leave out --subtopic.")
    verdict = _at_address(session, topic, url)
    if verdict is None:
        raise UsageError(
            f"Topic {topic.name!r} has not seen {url}; to teach it a page from elsewhere, "
            "use `nightsift example add`."
        )
    spellings = _spellings(session, topic)
    example = examples.of_verdict(session, verdict.id) or Example(
        verdict=verdict, origin=verdict.document.url or url, rated=True, subtopics=[]
    )
    session.add(example)
    _say(example, relevant, subtopics or example.subtopics, spellings)
    judge_again(session, topic, now)
    return verdict


def remove_examples(session: Session, topic: Topic, names: Sequence[str], now: datetime) -> int:
    """Remove examples named by number, origin or address. Returns how many there were."""
    given = examples.of_topic(session, topic.id)
    chosen: set[Example] = set()
    for name in names:
        group = _at_address(session, topic, name)
        found = {one for one in given if name in (str(one.id), one.origin) or one.verdict is group}
        if not found:
            raise UsageError(
                f"Topic {topic.name!r} has no example {name}; "
                "`nightsift example list` shows their numbers."
            )
        chosen |= found
    for example in chosen:
        session.delete(example)
        if example.verdict.run_id is None:
            session.delete(example.verdict)
        else:
            example.verdict.stale, example.verdict.reasons = True, ["Waits for the next run"]
    session.flush()
    documents.remove_unused(session, topic.id)
    judge_again(session, topic, now)
    return len(chosen)


def _group_of(groups: Groups, topic: Topic, row: Document, fingerprint: Fingerprint) -> Verdict:
    """An example's group, old or new, with the fullest text standing for it."""
    signature = fingerprint.wording.signature
    gathered = groups.gather(fingerprint)
    if not gathered:
        return Verdict(
            topic_id=topic.id,
            document=row,
            signature=signature,
            published=row.published,
            matched=True,
            delivery=Delivery.KNOWN,
        )
    verdict, fullest = gathered[0], max(gathered, key=lambda one: len(one.document.text))
    if len(row.text) > len(fullest.document.text):
        row.url = verdict.document.url or row.url
        verdict.document, verdict.signature = row, signature
    else:
        verdict.document, verdict.signature = fullest.document, fullest.signature
    return verdict


def _say(
    example: Example, relevant: bool, subtopics: Sequence[str], spellings: dict[str, str]
) -> None:
    """Record the user's word on the example and on its verdict."""
    paths = (spellings.setdefault(path.casefold(), path) for path in subtopics if relevant)
    example.relevant, example.subtopics = relevant, list(dict.fromkeys(paths))
    verdict = example.verdict
    verdict.relevant, verdict.score, verdict.stale = relevant, float(relevant), False
    verdict.subtopics = example.subtopics or verdict.subtopics or []
    verdict.reasons = [f"You called it {'relevant' if relevant else 'irrelevant'}"]
    if verdict.delivery in (Delivery.PENDING, Delivery.PROMOTED):
        verdict.delivery = Delivery.KNOWN


def _spellings(session: Session, topic: Topic) -> dict[str, str]:
    """Subtopics that differ only in case are one, spelled as it first was."""
    return {path.casefold(): path for path in examples.subtopics(session, topic.id)}


def _at_address(session: Session, topic: Topic, typed: str) -> Verdict | None:
    url = urls.absolute(typed if "://" in typed else f"https://{typed}")
    return find_group(session, topic.id, url) if url else None
