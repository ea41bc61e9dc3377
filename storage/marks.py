"""Queries on the index of fingerprints."""

from collections.abc import Collection, Iterable

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from storage.database import rows_among
from storage.tables import Mark


def look_up(session: Session, topic_id: int, marks: Collection[int]) -> list[tuple[int, int]]:
    """A (mark, verdict id) pair for each of the topic's groups that has one of these marks."""
    query = select(Mark.mark, Mark.verdict_id).where(Mark.topic_id == topic_id)
    return list(rows_among(session, query, Mark.mark, list(marks)))


def add(session: Session, topic_id: int, pairs: Iterable[tuple[int, int]]) -> None:
    rows = [{"topic_id": topic_id, "mark": mark, "verdict_id": group} for mark, group in pairs]
    if rows:
        session.connection().execute(insert(Mark), rows)
