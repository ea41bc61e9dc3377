"""Why a page was or was not mailed."""

from dataclasses import replace
from typing import TYPE_CHECKING

from crawler import text, urls
from crawler.fetch.robots import FORBIDDEN
from crawler.inputs.read import Link
from crawler.inputs.records import Record
from crawler.matching import Content
from crawler.query import Term, leaves, parse
from nightsift.documents import to_content, to_row
from nightsift.encoder import load_encoder
from nightsift.errors import EncoderError, UsageError
from nightsift.examples import add_examples
from nightsift.explanations import Answer, Outcome, explain, sentences
from nightsift.groups import Groups, at_address, fingerprint_of
from nightsift.inputs import as_examples, read_documents
from nightsift.installation import Installation
from nightsift.ratings import rate
from nightsift.run.judge import try_out
from nightsift.run.progress import silent
from storage import candidates
from storage.tables import Topic

if TYPE_CHECKING:
    from classifier.encoder import Embedder


def why(installation: Installation, topic: Topic, typed: str) -> Answer:
    url = _address(typed)
    with installation.database.read() as session:
        if verdict := at_address(session, topic, url):
            return explain(session, topic, verdict, url)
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
        stored = session.get_one(Topic, topic.id)
        add_examples(session, stored, [replace(record, relevant=relevant)], now)


def _of_unseen(installation: Installation, topic: Topic, url: str) -> Answer:
    never = "No search or feed of this topic has returned it."
    record = _fetch(installation, url)
    if isinstance(record, str):
        outcome = Outcome.BLOCKED if record.startswith(FORBIDDEN) else Outcome.UNREADABLE
        return Answer(url, "", outcome, [never, f"It can't be read now: {record}."])
    row = to_row(record.document, installation.clock())
    with installation.database.read() as session:
        fingerprint = fingerprint_of(row)
        for copy in Groups(session, topic.id, [fingerprint]).find(fingerprint):
            return explain(session, topic, copy, url)
    verdict = try_out(installation.database, topic, row, lambda: _encoder(installation))
    fate = "be a hit" if verdict.relevant else "be rejected"
    told = [
        never,
        *_against_queries(topic, to_content(row)),
        f"If it were returned, it would {fate}.",
    ]
    told += sentences(verdict.reasons)
    return Answer(url, row.title, Outcome.NEVER_RETURNED, told, verdict.relevant)


def _against_queries(topic: Topic, content: Content) -> list[str]:
    told = []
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
    read = read_documents([Link(url)], settings)
    records, skipped = as_examples(read)
    return records[0] if records else skipped[0].reason


def _encoder(installation: Installation) -> "Embedder | None":
    try:
        return load_encoder(installation.settings.encoder, silent)
    except EncoderError:
        return None


def _address(typed: str) -> str:
    url = urls.as_typed(text.line(typed))
    if url is None:
        raise UsageError(f"{typed!r} is no web address; paste the page's whole address.")
    return url
