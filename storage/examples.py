"""Queries on examples."""

from collections.abc import Hashable, Sequence

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from storage.database import rows_among, scalars_among
from storage.tables import Document, Example, Verdict

UNRATED = ~exists().where(Example.verdict_id == Verdict.id)
# A bare link is an example before its page has been fetched, and even if it never is.
_HAS_WORDS = (
    select(Verdict.id)
    .join(Document)
    .where(Verdict.id == Example.verdict_id, (Document.title != "") | (Document.text != ""))
    .exists()
)


def of_topic(session: Session, topic_id: int) -> Sequence[Example]:
    query = select(Example).where(Example.topic_id == topic_id)
    return session.scalars(query.order_by(Example.id)).all()


def of_verdict(session: Session, verdict_id: int) -> Example | None:
    return session.scalar(select(Example).filter_by(verdict_id=verdict_id))


def of_verdicts(session: Session, verdict_ids: Sequence[int]) -> list[Example]:
    return list(scalars_among(session, select(Example), Example.verdict_id, verdict_ids))


def incomplete(session: Session, topic_id: int, limit: int) -> Sequence[Example]:
    query = select(Example).filter_by(topic_id=topic_id, incomplete=True)
    return session.scalars(query.order_by(Example.id).limit(limit)).all()


def can_teach(session: Session, topic_id: int) -> bool:
    query = select(Example.id).filter_by(topic_id=topic_id, relevant=True).where(_HAS_WORDS)
    return session.scalar(query.limit(1)) is not None


def ratings(session: Session, verdict_ids: Sequence[int]) -> dict[int, bool]:
    query = select(Example.verdict_id, Example.relevant)
    return dict(rows_among(session, query, Example.verdict_id, verdict_ids))


def page(session: Session, topic_id: int, offset: int, limit: int) -> Sequence[Example]:
    """Newest first."""
    query = select(Example).where(Example.topic_id == topic_id).order_by(Example.id.desc())
    return session.scalars(query.offset(offset).limit(limit)).all()


def agreements(session: Session, topic_id: int, limit: int) -> list[bool]:
    """For the latest ratings, whether the verdict had said the same."""
    query = select(Example.relevant, Example.before).where(
        Example.topic_id == topic_id, Example.before.is_not(None)
    )
    rows = session.execute(query.order_by(Example.id.desc()).limit(limit))
    return [relevant == before["relevant"] for relevant, before in rows if before]


def subtopics(session: Session, topic_id: int) -> list[str]:
    query = select(Example.subtopics).where(Example.topic_id == topic_id)
    return sorted({path for paths in session.scalars(query) for path in paths})


def kinds(session: Session, topic_id: int) -> dict[int, Hashable]:
    """For each example that has words, by id and oldest first, all else that it says."""
    query = select(Example.id, Example.rated, Example.relevant, Example.subtopics)
    query = query.where(Example.topic_id == topic_id, _HAS_WORDS).order_by(Example.id)
    return {row.id: (row.rated, row.relevant, *row.subtopics) for row in session.execute(query)}


def by_ids(session: Session, ids: Sequence[int]) -> list[Example]:
    return list(scalars_among(session, select(Example).order_by(Example.id), Example.id, ids))


def counts(session: Session, topic_id: int) -> tuple[int, int]:
    """Of the relevant, and of the irrelevant."""
    each = (func.count().filter(Example.relevant), func.count().filter(~Example.relevant))
    relevant, irrelevant = session.execute(select(*each).where(Example.topic_id == topic_id)).one()
    return relevant, irrelevant
