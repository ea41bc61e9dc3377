"""Merge duplicates: puts each candidate that has been read into a group, old or new."""

from dataclasses import dataclass, replace
from datetime import date

from sqlalchemy.orm import Session

from crawler import identifiers
from crawler.duplicates import Fingerprint, are_unrelated
from crawler.matching import Content
from crawler.query import Query
from nightsift.documents import any_query
from nightsift.groups import Groups, fingerprint_of
from nightsift.rules import Rule, Rules
from nightsift.run.progress import Progress, silent
from storage import candidates, examples
from storage.database import Database
from storage.tables import Candidate, Delivery, Document, Topic, Verdict

_BATCH = 200
# A copy replaces the one that stands for its group only if it is this much longer.
_FULLER = 1.25


@dataclass(frozen=True)
class _Copy:
    """A document that could stand for its group, with what the verdict would take from it."""

    document: Document
    signature: bytes
    published: date | None
    matched: bool
    query: str | None


@dataclass(frozen=True)
class _Arrival:
    candidate: Candidate
    fingerprint: Fingerprint
    copy: _Copy


def merge(database: Database, topic: Topic, progress: Progress = silent) -> None:
    query, rules = any_query(topic), Rules(topic.rules)
    if topic.rules.get(Rule.BLOCK):
        _replace_blocked(database, topic.id, query, rules)
    while True:
        with database.read() as session:
            batch = candidates.to_merge(session, topic.id, _BATCH)
        arrivals = [_arrival(one, one.document, query) for one in batch if one.document]
        if not arrivals:
            return
        progress("Merging duplicates", 0, 1)
        with database.write() as session:
            _place(session, topic.id, arrivals, rules)


def _replace_blocked(database: Database, topic_id: int, query: Query | None, rules: Rules) -> None:
    """Where a site was blocked after its copy came to stand for a group, let another copy do so."""
    with database.write() as session:
        for copy, verdict in candidates.copies_to_judge(session, topic_id):
            offered = copy.document
            if offered and rules.blocks(verdict.document.url) and not rules.blocks(offered.url):
                _lead(verdict, _arrival(copy, offered, query).copy)


def _arrival(candidate: Candidate, document: Document, query: Query | None) -> _Arrival:
    matched = candidate.matched or query is None
    if query is not None and not matched:
        content = f"{candidate.title}\n{candidate.snippet}\n{document.title}\n{document.text}"
        matched = Content(content, document.url, document.language).fits(query)
    fingerprint = fingerprint_of(document, candidate)
    published = document.published or candidate.published
    copy = _Copy(document, fingerprint.wording.signature, published, matched, candidate.query)
    return _Arrival(candidate, fingerprint, copy)


def _place(session: Session, topic_id: int, arrivals: list[_Arrival], rules: Rules) -> None:
    session.add_all(arrival.candidate for arrival in arrivals)
    groups = Groups(session, topic_id, [arrival.fingerprint for arrival in arrivals])
    for arrival in arrivals:
        if gathered := groups.gather(arrival.fingerprint):
            verdict, *absorbed = gathered
            # What the user brought never comes to stand for a hit, which others may read.
            for copy in [*(_leader(one) for one in absorbed if one.run_id), arrival.copy]:
                _offer(session, verdict, copy, rules)
            # A rating that came with an imported topic joins the collection once it is found.
            if verdict.run_id is None and (word := examples.of_verdict(session, verdict.id)):
                verdict.run_id = arrival.candidate.run_id if word.rated else None
        else:
            run_id = arrival.candidate.run_id
            verdict = Verdict(topic_id=topic_id, run_id=run_id, delivery=Delivery.PENDING)
            _lead(verdict, arrival.copy)
        groups.index(verdict, arrival.fingerprint, arrival.candidate)
    groups.save()


def _offer(session: Session, verdict: Verdict, copy: _Copy, rules: Rules) -> None:
    held = verdict.document
    if verdict.expired:
        return
    if held.unread and verdict.matched:
        copy = replace(copy, matched=True)
    if not _improves(verdict, copy, rules):
        return
    if verdict.run_id and not examples.of_verdict(session, verdict.id):
        _lead(verdict, copy)
    elif held.unread and not copy.document.unread:
        # The user's word stands, and now has a text to teach with.
        verdict.document, verdict.signature = copy.document, copy.signature


def _improves(verdict: Verdict, copy: _Copy, rules: Rules) -> bool:
    """Whether a copy should stand for its group: it is allowed, is fuller, or came first."""
    held, offered = verdict.document, copy.document
    if rules.blocks(held.url) != rules.blocks(offered.url):
        return rules.blocks(held.url)
    if bool(held.unread) != bool(offered.unread) and copy.matched == verdict.matched:
        return bool(held.unread)
    # A page that has a paper's DOI and title, but not its words, does not speak for it.
    if _is_record(held) != _is_record(offered) and are_unrelated(verdict.signature, copy.signature):
        return _is_record(offered)
    if copy.matched != verdict.matched:
        return copy.matched
    if len(offered.text) > _FULLER * len(held.text):
        return True
    earlier = copy.published and verdict.published and copy.published < verdict.published
    return bool(earlier and verdict.stale and _FULLER * len(offered.text) >= len(held.text))


def _is_record(document: Document) -> bool:
    """Whether it is a paper's text as a source or a registry gave it."""
    from_source = document.shared_key is None and document.identifiers
    return not document.unread and bool(from_source or identifiers.at_registry(document.url or ""))


def _leader(verdict: Verdict) -> _Copy:
    return _Copy(
        verdict.document, verdict.signature, verdict.published, verdict.matched, verdict.query
    )


def _lead(verdict: Verdict, copy: _Copy) -> None:
    verdict.document, verdict.signature = copy.document, copy.signature
    verdict.published, verdict.matched, verdict.query = copy.published, copy.matched, copy.query
    verdict.stale, verdict.judged = True, False
