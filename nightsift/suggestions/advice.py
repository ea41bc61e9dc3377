"""Works out a topic's suggestions, and stores them."""

from collections.abc import Sequence
from datetime import datetime

from classifier.texts import Example
from crawler.fetch.fetcher import Fetcher
from nightsift.sources import Offers
from nightsift.suggestions.feeds import suggest_feeds
from storage import suggestions, topics
from storage.database import Database
from storage.tables import Advice, Topic


async def refresh(
    database: Database, fetcher: Fetcher, offers: Offers, topic_id: int, now: datetime
) -> None:
    with database.read() as session:
        topic = session.get(Topic, topic_id)
        dismissed = suggestions.dismissed_of(session, topic_id)
    if topic is None:
        return
    refused = [one.value for one in dismissed if one.kind is Advice.FEED]
    fresh = await suggest_feeds(database, fetcher, topic, refused)
    with database.write() as session:
        if topics.hold(session, topic_id):
            suggestions.replace_open(session, topic_id, fresh)
            session.get_one(Topic, topic_id).suggested_at = now


def first_queries(texts: Sequence[Example]) -> list[str]:
    """For a topic that is made from examples alone. None, if they have no word to search for."""
    from classifier.languages import Languages
    from classifier.vocabulary import Vocabulary

    wanted = [one.text for one in texts if one.relevant]
    if not wanted:
        return []
    vocabulary = Vocabulary(wanted, Languages(wanted).known[0])
    commonest = (-vocabulary.has.sum(axis=0)).argsort(kind="stable")[:2]
    return [" ".join(vocabulary.spelled[at] for at in commonest)] if len(commonest) else []
