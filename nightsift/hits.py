"""A topic's collection, as users see it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from sqlalchemy.orm import Session

from crawler import text, urls
from storage import candidates, verdicts
from storage.tables import Verdict


@dataclass(frozen=True)
class Hit:
    """A verdict with its document. Rejects are shown the same way."""

    url: str
    title: str
    site: str
    published: date | None
    score: float
    relevant: bool
    subtopics: list[str]
    reasons: list[str]
    also_at: list[str]
    unread: str | None


def list_hits(
    session: Session,
    topic_id: int,
    *,
    rejected: bool = False,
    search: str = "",
    limit: int | None = None,
) -> list[Hit]:
    words = text.line(search).replace('"', " ").split()
    found = verdicts.judged(session, topic_id, relevant=not rejected, words=words, limit=limit)
    return as_hits(session, found)


def as_hits(session: Session, found: Sequence[Verdict]) -> list[Hit]:
    addresses = candidates.addresses(session, [verdict.id for verdict in found])
    return [_hit(verdict, addresses[verdict.id]) for verdict in found]


def _hit(verdict: Verdict, addresses: list[str]) -> Hit:
    document = verdict.document
    url = document.url or addresses[0]
    others = [other for other in addresses if other != url and urls.key(other) != urls.key(url)]
    return Hit(
        url=url,
        title=document.title or url,
        site=urls.site(url),
        published=verdict.published,
        score=round(verdict.score, 6),
        relevant=verdict.relevant,
        subtopics=verdict.subtopics,
        reasons=verdict.reasons,
        also_at=list(dict.fromkeys(others)),
        unread=document.unread,
    )
