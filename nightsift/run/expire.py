"""Keeps storage bounded. An old reject loses its text, but never the marks that make it known."""

from datetime import datetime, timedelta

from nightsift.run.progress import Progress
from storage import expiry, topics
from storage.database import Database
from storage.tables import Topic

REJECTS_KEPT = timedelta(days=60)
# The filter learns against this many of the latest matches, however old they are.
LATEST_KEPT = 3000
_BATCH = 500


def expire(database: Database, topic_id: int, now: datetime, progress: Progress) -> None:
    before = now - REJECTS_KEPT
    with database.read() as session:
        done = list(session.get_one(Topic, topic_id).expired_through)
        old = expiry.last_found_before(session, topic_id, before)
        limits = (old, min(old, expiry.last_beyond(session, topic_id, LATEST_KEPT)))
    for matched, last in zip((False, True), limits, strict=True):
        while done[matched] < last:
            progress("Tidying", 0, 1)
            with database.write() as session:
                topics.hold(session, topic_id)
                ids = expiry.between(session, topic_id, matched, done[matched], last, _BATCH)
                expiry.expire_texts(session, ids, before)
                done[matched] = ids[-1] if ids else last
                session.get_one(Topic, topic_id).expired_through = list(done)
