"""The user's word on a verdict, which makes it an example, and taking it back."""

from collections.abc import Collection, Sequence
from datetime import datetime

from sqlalchemy.orm import Session

from nightsift.errors import UsageError
from nightsift.groups import at_address
from nightsift.subtopics import Spellings, check_size, known_subtopics
from nightsift.topics import judge_again
from storage import documents, examples
from storage.tables import Delivery, Example, Topic, Verdict

# What a verdict gets back when its rating is undone.
_RESTORED = ("relevant", "score", "subtopics", "reasons")


def seen_at(session: Session, topic: Topic, typed: str) -> Verdict:
    verdict = at_address(session, topic, typed)
    if verdict is None:
        raise UsageError(
            f"Topic {topic.name!r} has not seen {typed}; to teach it a page from elsewhere, "
            "use `nightsift example add`."
        )
    return verdict


def rate(
    session: Session,
    topic: Topic,
    verdict: Verdict,
    relevant: bool,
    subtopics: Sequence[str] | None,
    now: datetime,
) -> None:
    """Make a document that the topic has seen an example. Subtopics given replace earlier ones."""
    if subtopics and not relevant:
        raise UsageError("An irrelevant document has no subtopics; leave them out.")
    spellings = Spellings(known_subtopics(session, topic))
    origin = verdict.document.url or ""
    example = examples.of_verdict(session, verdict.id) or new_example(session, verdict, origin)
    if subtopics is not None:
        verdict.subtopics = []
    chosen = example.subtopics if subtopics is None else subtopics
    record_word(example, relevant, chosen, spellings)
    judge_again(topic, now)


def undo(session: Session, topic: Topic, verdict: Verdict, now: datetime) -> None:
    if example := examples.of_verdict(session, verdict.id):
        forget(session, topic, [example], now)


def new_example(session: Session, verdict: Verdict, origin: str) -> Example:
    rated = verdict.run_id is not None
    before = {name: getattr(verdict, name) for name in (*_RESTORED, "delivery")} if rated else None
    example = Example(
        topic_id=verdict.topic_id,
        verdict=verdict,
        origin=origin,
        rated=rated,
        subtopics=[],
        before=before,
        incomplete=bool(verdict.expired),
    )
    session.add(example)
    return example


def record_word(
    example: Example, relevant: bool, subtopics: Sequence[str], spellings: Spellings
) -> None:
    """On the example and on its verdict."""
    check_size(subtopics)
    example.relevant = relevant
    example.subtopics = list(spellings.of_all(subtopics)) if relevant else []
    verdict = example.verdict
    verdict.expired = False
    verdict.relevant, verdict.score, verdict.stale = relevant, float(relevant), False
    verdict.subtopics = example.subtopics or verdict.subtopics or []
    verdict.reasons = [f"You called it {'relevant' if relevant else 'irrelevant'}"]
    if verdict.delivery in (Delivery.PENDING, Delivery.PROMOTED):
        verdict.delivery = Delivery.KNOWN


def forget(session: Session, topic: Topic, chosen: Collection[Example], now: datetime) -> None:
    """A rated document gets its verdict back, and one that the user brought goes."""
    for example in chosen:
        verdict, before = example.verdict, example.before or {"reasons": ["Waits to be judged"]}
        session.delete(example)
        if verdict.run_id is None:
            session.delete(verdict)
            continue
        verdict.stale = True
        for name in before.keys() & _RESTORED:
            setattr(verdict, name, before[name])
        if verdict.delivery is Delivery.KNOWN:
            verdict.delivery = Delivery(before.get("delivery", Delivery.KNOWN))
    session.flush()
    if any(example.verdict.run_id is None or example.own_document_id for example in chosen):
        documents.remove_unused(session, topic.id)
    judge_again(topic, now)
