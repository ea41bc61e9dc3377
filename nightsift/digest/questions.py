"""The rejects that a digest asks about, so that the filter can learn what it wrongly drops."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import zip_longest

from sqlalchemy.orm import Session

from classifier.texts import Doubt
from storage import verdicts
from storage.tables import Delivery, Run, Topic

MAX_QUESTIONS = 3
# A topic that has told its user nothing for this long asks about its best rejects, near or not.
SILENCE = timedelta(days=7)


def near_misses(
    session: Session, covered: dict[Topic, Sequence[Run]], now: datetime
) -> dict[Topic, list[int]]:
    """Up to three for the whole digest, taken from its topics in turn, the silent ones first."""
    offers = []
    for topic in sorted(covered, key=lambda topic: not is_silent(topic, now)):
        doubts = [Doubt.NEAR_MISS]
        if is_silent(topic, now) and not verdicts.hit_ids(session, topic.id, Delivery.PENDING):
            doubts.append(Doubt.FAR_MISS)
        refused = _best(session, topic, covered[topic], [Doubt.REFUSED])[:1]
        missed = _best(session, topic, covered[topic], doubts)
        offers.append([(topic, key) for key in (*refused, *missed)])
    chosen = [offer for turn in zip_longest(*offers) for offer in turn if offer][:MAX_QUESTIONS]
    return {topic: [key for owner, key in chosen if owner is topic] for topic in covered}


def untaught(session: Session, topic: Topic, covered: Sequence[Run]) -> list[int]:
    """The best results in a language, and of a query, that has no examples yet."""
    return [
        key
        for doubt in (Doubt.LANGUAGE, Doubt.QUERY)
        for key in _best(session, topic, covered, [doubt])
    ]


def is_silent(topic: Topic, now: datetime) -> bool:
    return topic.told_at is None or now - topic.told_at >= SILENCE


def _best(
    session: Session, topic: Topic, covered: Sequence[Run], doubts: list[Doubt]
) -> Sequence[int]:
    # Only what came since the last digest: a night with nothing new asks nothing.
    if not covered:
        return []
    return verdicts.doubted_ids(session, topic.id, doubts, covered[0].id, MAX_QUESTIONS)
