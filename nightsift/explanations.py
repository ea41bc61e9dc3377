"""What became of a page that a topic has seen, in sentences."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from zoneinfo import ZoneInfo

from sqlalchemy.orm import Session

from crawler import urls
from crawler.fetch.robots import FORBIDDEN
from crawler.query import Term
from nightsift.documents import to_content
from nightsift.hits import Filters, select
from nightsift.rules import is_ruling
from nightsift.wording import day
from storage import examples, outbox, verdicts
from storage.tables import Delivery, Topic, Verdict

_TYPICAL_HITS = 30


class Outcome(StrEnum):
    NEVER_RETURNED = "never returned"
    WAITING = "waiting"
    BLOCKED = "blocked by robots"
    UNREADABLE = "unreadable"
    MERGED = "merged"
    RULED_OUT = "ruled out"
    TOO_LOW = "scored too low"
    EXAMPLE = "example"
    KNOWN = "already known"
    HIT = "hit"
    MAILED = "mailed"


@dataclass(frozen=True)
class Answer:
    url: str
    title: str
    outcome: Outcome
    explanation: list[str]
    """Sentences, the one that answers the question first."""
    relevant: bool | None = None
    """Of a page that was never returned, what the verdict would be. None if there is none."""

    @property
    def is_missed(self) -> bool:
        """Whether it has been judged and the user did not get it, so that teaching would help."""
        settled = (Outcome.EXAMPLE, Outcome.MAILED, Outcome.HIT)
        return self.relevant is not None and self.outcome not in settled


def explain(session: Session, topic: Topic, verdict: Verdict, url: str) -> Answer:
    document = verdict.document
    outcome, told = _standing(session, topic, verdict)
    if topic.changed_at and outcome in (Outcome.TOO_LOW, Outcome.RULED_OUT):
        told.append("The topic has changed; the daemon or the next run judges recent pages again.")
    if document.unread and outcome is not Outcome.EXAMPLE:
        told.append(f"It was judged on its title and snippet alone: {document.unread}.")
        if not verdict.relevant:
            outcome = Outcome.BLOCKED if document.unread == FORBIDDEN else Outcome.UNREADABLE
            told.insert(0, told.pop())
    if document.url and urls.key(document.url) != urls.key(url):
        outcome = Outcome.MERGED
        told.insert(0, f"It is a copy of {document.url}, and was merged into that.")
    return Answer(url, document.title, outcome, told, verdict.relevant)


def _standing(session: Session, topic: Topic, verdict: Verdict) -> tuple[Outcome, list[str]]:
    reasons = sentences(verdict.reasons)
    example = examples.of_verdict(session, verdict.id)
    when = verdict.told_at and day(verdict.told_at.astimezone(ZoneInfo(topic.user.timezone)))
    if verdict.delivery is Delivery.LISTED:
        mail = verdict.told_at and outbox.made_at(session, topic.user_id, verdict.told_at)
        if mail and not mail.sent_at:
            fate = "was refused" if mail.refused else "waits in the outbox"
            cause = f": {mail.error}" if mail.error else ""
            return Outcome.HIT, [f"It is in the digest of {when}, which {fate}{cause}.", *reasons]
        return Outcome.MAILED, [f"It was mailed on {when}.", *reasons]
    if example:
        return Outcome.EXAMPLE, ["It is one of your examples, which are never mailed.", *reasons]
    if verdict.run_id is None:
        return Outcome.KNOWN, ["It was in a file that you imported, so it counts as known."]
    if verdict.stale and not verdict.judged:
        return Outcome.WAITING, ["It has been read, and waits to be judged."]
    if verdict.relevant:
        counted = f"the digest of {when} counted it among those that it had no room for"
        told = counted if verdict.delivery is Delivery.COUNTED else "no digest has listed it yet"
        return Outcome.HIT, [f"It is a hit in your collection; {told}.", *reasons]
    if not verdict.reasons or is_ruling(verdict.reasons[0]) or not verdict.score:
        return Outcome.RULED_OUT, ["It was ruled out.", *reasons]
    too_low = f"It scored too low ({verdict.score:.2f})."
    return Outcome.TOO_LOW, [too_low, *reasons, *_lacks(session, topic, verdict)]


def sentences(reasons: Iterable[str]) -> list[str]:
    """A reason may end in a title, with its own mark."""
    return [one if one.endswith((".", "…", "?", "!")) else f"{one}." for one in reasons]


def _lacks(session: Session, topic: Topic, verdict: Verdict) -> list[str]:
    best = verdicts.by_ids(session, select(session, topic.id, Filters(), 0, _TYPICAL_HITS))
    telling = Counter(word for hit in best for word in hit.keywords)
    content = to_content(verdict.document)
    missing = [word for word, _ in telling.most_common(10) if not content.fits(Term(word))]
    listed = ", ".join(missing[:5])
    return [f"It lacks words that count for your hits: {listed}."] if missing else []
