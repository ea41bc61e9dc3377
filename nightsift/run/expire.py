"""Keeps storage bounded. An old reject loses its text, but never the marks that make it known."""

from datetime import datetime, timedelta

from nightsift.run.progress import Progress
from storage import expiry, topics
from storage.database import Database
from storage.tables import Topic

REJECTS_KEPT = timedelta(days=60)
# The filter learns against this many of the latest documents, however old they are.
LATEST_KEPT = 3000
_BATCH = 500


def expire(database: Database, topic_id: int, now: datetime, progress: Progress) -> None:
    with database.read() as session:
        done = session.get_one(Topic, topic_id).expired_through
        last = expiry.last_old_verdict(session, topic_id, now - REJECTS_KEPT, LATEST_KEPT)
    while done < last:
        progress("Tidying", 0, 1)
        with database.write() as session:
            topics.hold(session, topic_id)
            done = expiry.expire_texts(session, topic_id, done, last, now - REJECTS_KEPT, _BATCH)
            session.get_one(Topic, topic_id).expired_through = done
