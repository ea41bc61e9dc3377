"""Merge duplicates: puts each candidate that has been read into a group, old or new."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from crawler.duplicates import Fingerprint
from crawler.matching import Content
from crawler.query import Query
from nightsift.documents import any_query
from nightsift.groups import Groups, fingerprint_of
from nightsift.rules import Rule, Rules
from storage import candidates, examples
from storage.database import Database
from storage.tables import Candidate, Delivery, Document, Topic, Verdict

_BATCH = 200
# A copy replaces the one that stands for its group only if it is this much longer.
_FULLER = 1.25


@dataclass(frozen=True)
class _Arrival:
    candidate: Candidate
    document: Document
    fingerprint: Fingerprint
    matched: bool


def merge(database: Database, topic: Topic) -> None:
    query, rules = any_query(topic), Rules(topic.rules)
    if topic.rules.get(Rule.BLOCK):
        _replace_blocked(database, topic.id, query, rules)
    while True:
        with database.read() as session:
            batch = candidates.to_merge(session, topic.id, _BATCH)
        arrivals = [_arrival(one, one.document, query) for one in batch if one.document]
        if not arrivals:
            return
        with database.write() as session:
            _place(session, topic.id, arrivals, rules)


def _replace_blocked(database: Database, topic_id: int, query: Query | None, rules: Rules) -> None:
    """Where a site was blocked after its copy came to stand for a group, let another copy do so."""
    with database.write() as session:
        for copy, verdict in candidates.copies_to_judge(session, topic_id):
            offered = copy.document
            if offered and rules.blocks(verdict.document.url) and not rules.blocks(offered.url):
                _lead(verdict, _arrival(copy, offered, query))


def _arrival(candidate: Candidate, document: Document, query: Query | None) -> _Arrival:
    matched = candidate.matched or query is None
    if query is not None and not matched:
        content = f"{candidate.title}\n{candidate.snippet}\n{document.title}\n{document.text}"
        matched = Content(content, document.url).fits(query)
    return _Arrival(candidate, document, fingerprint_of(document, candidate.key), matched)


def _place(session: Session, topic_id: int, arrivals: list[_Arrival], rules: Rules) -> None:
    session.add_all(arrival.candidate for arrival in arrivals)
    groups = Groups(session, topic_id, [arrival.fingerprint for arrival in arrivals])
    placed = []
    for arrival in arrivals:
        verdict = groups.find(arrival.fingerprint, arrival.document.title)
        if verdict is None:
            run_id = arrival.candidate.run_id
            verdict = Verdict(topic_id=topic_id, run_id=run_id, delivery=Delivery.PENDING)
            _lead(verdict, arrival)
        elif _improves(verdict, arrival, rules) and not examples.of_verdict(session, verdict.id):
            _lead(verdict, arrival)
        groups.index(verdict, arrival.fingerprint)
        placed.append(verdict)
    groups.save()
    for arrival, verdict in zip(arrivals, placed, strict=True):
        arrival.candidate.verdict_id = verdict.id


def _improves(verdict: Verdict, arrival: _Arrival, rules: Rules) -> bool:
    """Whether a copy should stand for its group: it is allowed, is fuller, or came first."""
    held, offered = verdict.document, arrival.document
    if rules.blocks(held.url) != rules.blocks(offered.url):
        return rules.blocks(held.url)
    if arrival.matched != verdict.matched:
        return arrival.matched
    if bool(held.unread) != bool(offered.unread):
        return bool(held.unread)
    if len(offered.text) > _FULLER * len(held.text):
        return True
    earlier = offered.published and verdict.published and offered.published < verdict.published
    return bool(earlier and verdict.stale and _FULLER * len(offered.text) >= len(held.text))


def _lead(verdict: Verdict, arrival: _Arrival) -> None:
    verdict.document, verdict.signature = arrival.document, arrival.fingerprint.signature
    verdict.published = arrival.document.published or arrival.candidate.published
    verdict.matched, verdict.query = arrival.matched, arrival.candidate.query
    verdict.stale, verdict.judged = True, False
