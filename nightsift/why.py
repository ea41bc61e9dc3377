"""Why a page was or was not mailed."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from sqlalchemy.orm import Session

from crawler import text, urls
from crawler.documents import Document as Page
from crawler.fetch.robots import FORBIDDEN
from crawler.inputs.read import Link
from crawler.inputs.records import Record
from crawler.matching import Content
from crawler.query import Term, leaves, parse
from nightsift.documents import to_content, to_row
from nightsift.encoder import LazyEncoder
from nightsift.errors import EncoderError, UsageError
from nightsift.examples import add_examples, at_address
from nightsift.groups import Groups, fingerprint_of
from nightsift.hits import Filters, select
from nightsift.inputs import as_examples, read_documents
from nightsift.installation import Installation
from nightsift.ratings import rate
from nightsift.rules import is_ruling
from nightsift.run.judge import try_out
from nightsift.run.progress import silent
from nightsift.wording import day
from storage import candidates, examples, outbox, verdicts
from storage.tables import Delivery, Topic, Verdict

if TYPE_CHECKING:
    from classifier.encoder import Embedder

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


def why(installation: Installation, topic: Topic, typed: str) -> Answer:
    url = _address(typed)
    with installation.database.read() as session:
        if verdict := at_address(session, topic, url):
            return _of_seen(session, topic, verdict, url)
        if waiting := candidates.by_key(session, topic.id, urls.key(url)):
            told = ["A search has returned it, and the topic's next run will judge it."]
            return Answer(url, waiting.title, Outcome.WAITING, told)
    return _of_unseen(installation, topic, url)


def teach(installation: Installation, topic: Topic, typed: str, relevant: bool) -> None:
    """Make the page an example, whether or not the topic has seen it."""
    url, now = _address(typed), installation.clock()
    with installation.database.write() as session:
        if verdict := at_address(session, topic, url):
            rate(session, session.get_one(Topic, topic.id), verdict, relevant, None, now)
            return
    record = _fetch(installation, url)
    if isinstance(record, str):
        raise UsageError(f"{url} can't be an example: {record}.")
    with installation.database.write() as session:
        add_examples(
            session, session.get_one(Topic, topic.id), [replace(record, relevant=relevant)], now
        )


def _of_seen(session: Session, topic: Topic, verdict: Verdict, url: str) -> Answer:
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
    reasons = _sentences(verdict.reasons)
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
    return Outcome.TOO_LOW, [
        f"It scored too low ({verdict.score:.2f}).",
        *reasons,
        *_lacks(session, topic, verdict),
    ]


def _sentences(reasons: Iterable[str]) -> list[str]:
    """A reason may end in a title, with its own mark."""
    return [one if one.endswith((".", "…", "?", "!")) else f"{one}." for one in reasons]


def _lacks(session: Session, topic: Topic, verdict: Verdict) -> list[str]:
    best = verdicts.by_ids(session, select(session, topic.id, Filters(), 0, _TYPICAL_HITS))
    telling, content = (
        Counter(word for hit in best for word in hit.keywords),
        to_content(verdict.document),
    )
    missing = [word for word, _ in telling.most_common(10) if not content.fits(Term(word))]
    return (
        [f"It lacks words that count for your hits: {', '.join(missing[:5])}."] if missing else []
    )


def _of_unseen(installation: Installation, topic: Topic, url: str) -> Answer:
    never = "No search or feed of this topic has returned it."
    record = _fetch(installation, url)
    if isinstance(record, str):
        outcome = Outcome.BLOCKED if record.startswith(FORBIDDEN) else Outcome.UNREADABLE
        return Answer(url, "", outcome, [never, f"It can't be read now: {record}."])
    page, row = record.document, to_row(record.document, installation.clock())
    with installation.database.read() as session:
        fingerprint = fingerprint_of(row)
        for copy in Groups(session, topic.id, [fingerprint]).find(fingerprint):
            return _of_seen(session, topic, copy, url)
    verdict = try_out(installation.database, topic, row, lambda: _encoder(installation))
    fate = "be a hit" if verdict.relevant else "be rejected"
    told = [never, *_against_queries(topic, page), f"If it were returned, it would {fate}."]
    told += _sentences(verdict.reasons)
    return Answer(url, page.title, Outcome.NEVER_RETURNED, told, verdict.relevant)


def _against_queries(topic: Topic, page: Page) -> list[str]:
    content, told = Content(f"{page.title}\n{page.text}", page.url, page.language), []
    for typed in topic.queries:
        query = parse(typed)
        if content.fits(query):
            return [f"It fits `{typed}`, so your sources lack it, rank it low, or date it earlier."]
        lacking = [leaf for leaf in leaves(query) if not content.fits(leaf)]
        words = ", ".join(one.words if isinstance(one, Term) else one.domain for one in lacking)
        told.append(f"Of `{typed}`, it lacks: {words}." if words else f"`{typed}` excludes it.")
    return told


def _fetch(installation: Installation, url: str) -> Record | str:
    settings = installation.settings
    read = read_documents([Link(url)], settings.allow_networks, settings.host_delay)
    records, skipped = as_examples(read)
    return records[0] if records else skipped[0].reason


def _encoder(installation: Installation) -> "Embedder | None":
    try:
        return LazyEncoder(installation.settings.encoder, silent)()
    except EncoderError:
        return None


def _address(typed: str) -> str:
    url = urls.absolute(text.line(typed) if "://" in typed else f"https://{text.line(typed)}")
    if url is None:
        raise UsageError(f"{typed!r} is no web address; paste the page's whole address.")
    return url
