"""A user's yes or no on a verdict, and taking it back."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy.orm import Session

from nightsift.errors import UsageError
from nightsift.examples import at_address, forget, new_example, say
from nightsift.subtopics import Spellings, known_subtopics
from nightsift.topics import judge_again
from storage import examples
from storage.tables import Topic, Verdict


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
    example = examples.of_verdict(session, verdict.id) or new_example(
        session, verdict, verdict.document.url or ""
    )
    if subtopics is not None:
        verdict.subtopics = []
    chosen = example.subtopics if subtopics is None else subtopics
    say(example, relevant, chosen, spellings)
    judge_again(topic, now)


def undo(session: Session, topic: Topic, verdict: Verdict, now: datetime) -> None:
    if example := examples.of_verdict(session, verdict.id):
        forget(session, topic, [example], now)
