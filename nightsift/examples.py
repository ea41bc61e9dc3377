"""Adds documents to a topic as examples, and removes them."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import datetime
from enum import StrEnum

from sqlalchemy.orm import Session

from crawler import documents as crawled
from crawler.duplicates import Fingerprint
from crawler.inputs.records import Record
from nightsift.documents import to_row
from nightsift.errors import UsageError
from nightsift.groups import Groups, at_address, fingerprint_of
from nightsift.ratings import forget, new_example, record_word
from nightsift.subtopics import Spellings, known_subtopics
from nightsift.topics import judge_again
from storage import examples
from storage.tables import Delivery, Document, Example, Topic, Verdict


class Change(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    KNOWN = "noted as already known"
    FOLLOWED = "added as feeds"
    KEPT = "already there"


def add_examples(
    session: Session,
    topic: Topic,
    records: Sequence[Record],
    now: datetime,
    *,
    complete: bool = False,
    rated: Collection[str | int] = (),
) -> Counter[Change]:
    """A copy of a document that the topic has is no second example: it updates the first.

    An undecided record is only noted, so that it is never mailed. With `complete`, missing texts
    are fetched later. `rated` are the ids of the records that were ratings where they come from.
    """
    rows = [to_row(record.document, now, topic_id=topic.id) for record in records]
    fingerprints = [fingerprint_of(row) for row in rows]
    groups = Groups(session, topic.id, fingerprints)
    given = {one.verdict: one for one in examples.of_verdicts(session, groups.ids())}
    spellings = Spellings(known_subtopics(session, topic))
    changes: Counter[Change] = Counter()
    for record, row, fingerprint in zip(records, rows, fingerprints, strict=True):
        verdict = _group_of(groups, topic, row, fingerprint)
        seen = verdict in session
        groups.index(verdict, fingerprint)
        if record.relevant is None:
            changes[Change.KEPT if seen else Change.KNOWN] += 1
            continue
        if new := verdict not in given:
            example = given[verdict] = new_example(session, verdict, record.origin)
            example.rated |= record.id in rated
            example.incomplete |= complete and lacks_text(record.document)
        example = given[verdict]
        if verdict.run_id and len(row.text) > len(example.document.text):
            row.url, example.own_document = verdict.document.url, row
        # That a record is in some file says less than the user's own no.
        if example.relevant is False and not record.decided:
            changes[Change.KEPT] += 1
            continue
        before = (example.relevant, example.subtopics)
        paths = [*dict.fromkeys([*example.subtopics, *record.subtopics])]
        record_word(example, record.relevant, paths, spellings)
        same = before == (example.relevant, example.subtopics)
        changes[Change.ADDED if new else Change.KEPT if same else Change.UPDATED] += 1
    groups.save()
    if changes[Change.ADDED] or changes[Change.UPDATED]:
        judge_again(topic, now)
    return changes


def lacks_text(document: crawled.Document) -> bool:
    """Whether it has none, and says where one might be had."""
    return not document.text and bool(document.url or document.identifiers)


def remove_examples(session: Session, topic: Topic, names: Sequence[str], now: datetime) -> int:
    """Remove examples named by number, origin or address. Returns how many there were."""
    given = examples.of_topic(session, topic.id)
    chosen: set[Example] = set()
    for name in names:
        group = at_address(session, topic, name)
        found = {one for one in given if name in (str(one.id), one.origin) or one.verdict is group}
        if not found:
            raise UsageError(
                f"Topic {topic.name!r} has no example {name}; "
                "`nightsift example list` shows their numbers."
            )
        chosen |= found
    forget(session, topic, chosen, now)
    return len(chosen)


def _group_of(groups: Groups, topic: Topic, row: Document, fingerprint: Fingerprint) -> Verdict:
    """An example's group, old or new. The fullest text stands for it, but a hit keeps its own."""
    signature = fingerprint.wording.signature
    gathered = groups.gather(fingerprint)
    if not gathered:
        return Verdict(
            topic_id=topic.id,
            document=row,
            signature=signature,
            published=row.published,
            matched=True,
            stale=False,
            delivery=Delivery.KNOWN,
        )
    verdict = gathered[0]
    shown = [one for one in gathered if bool(one.run_id) == bool(verdict.run_id)]
    fullest = max(shown, key=lambda one: len(one.document.text))
    if verdict.run_id is None and len(row.text) > len(fullest.document.text):
        row.url = verdict.document.url or row.url
        verdict.document, verdict.signature = row, signature
    else:
        verdict.document, verdict.signature = fullest.document, fullest.signature
    return verdict
