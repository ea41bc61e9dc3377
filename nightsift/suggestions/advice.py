"""Works out a topic's suggestions, and stores them."""

import asyncio
from datetime import datetime

from crawler.fetch.fetcher import Fetcher
from nightsift.sources import Offers
from nightsift.subtopics import known_subtopics
from nightsift.suggestions.feeds import suggest_feeds
from nightsift.suggestions.trials import Trials
from storage import suggestions, topics
from storage.database import Database
from storage.tables import Advice, Suggestion, Topic


async def refresh(
    database: Database, fetcher: Fetcher, offers: Offers, topic_id: int, now: datetime
) -> None:
    """Replace the open suggestions: queries, subtopics, feeds, then exclusions."""
    # scikit-learn takes a second to import, which those who only list or accept should not pay.
    from nightsift.suggestions.evidence import gather
    from nightsift.suggestions.queries import suggest_exclusions, suggest_queries
    from nightsift.suggestions.subtopics import suggest_subtopics

    with database.read() as session:
        if (topic := session.get(Topic, topic_id)) is None:
            return
        known = known_subtopics(session, topic)
        refused = suggestions.dismissed_of(session, topic_id)
    dismissed = {kind: [one for one in refused if one.kind is kind] for kind in Advice}
    fresh: list[Suggestion] = []
    if evidence := await asyncio.to_thread(gather, database, topic):
        trials = Trials(database, fetcher, offers, now)
        fresh += await suggest_queries(topic, evidence, trials, dismissed[Advice.QUERY])
        fresh += await asyncio.to_thread(
            suggest_subtopics, evidence, known, dismissed[Advice.SUBTOPIC]
        )
        fresh += await suggest_feeds(database, fetcher, topic, dismissed[Advice.FEED])
        fresh += await asyncio.to_thread(
            suggest_exclusions, topic, evidence, dismissed[Advice.EXCLUSION]
        )
    with database.write() as session:
        if topics.hold(session, topic_id):
            suggestions.replace_open(session, topic_id, fresh)
            session.get_one(Topic, topic_id).suggested_at = now
