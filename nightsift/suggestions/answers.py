"""The user's yes or no to a suggestion."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from sqlalchemy.orm import Session

from crawler.matching import Content
from crawler.query import leaves, parse
from nightsift import ratings
from nightsift.definitions import checked, definition_of, with_feeds
from nightsift.errors import UsageError
from nightsift.subtopics import add_subtopic
from nightsift.topics import redefine
from nightsift.wording import counted
from storage import examples, verdicts
from storage.tables import Advice, Suggestion, Topic


def accept(session: Session, topic: Topic, suggestion: Suggestion, now: datetime) -> str:
    """Make the change, and say what it was."""
    value, definition = suggestion.value, definition_of(topic)
    match suggestion.kind:
        case Advice.QUERY:
            definition = replace(definition, queries=[*topic.queries, value])
            said = f"Added the query {value}."
        case Advice.EXCLUSION:
            definition = replace(definition, queries=_excluding(topic.queries, value))
            said = f"Added {value} to {'each' if topic.queries[1:] else 'the'} query."
        case Advice.FEED:
            definition = with_feeds(definition, [value])
            said = f"Added the feed {value}."
        case Advice.SUBTOPIC:
            said = _start_subtopic(session, topic, suggestion, now)
    redefine(session, topic, checked(definition, topic.sources), now)
    session.delete(suggestion)
    return said


def dismiss(session: Session, suggestion: Suggestion) -> None:
    """It is kept, so that it never returns."""
    suggestion.dismissed = True
    session.flush()


def _excluding(queries: Sequence[str], exclusion: str) -> list[str]:
    word = Content(exclusion.removeprefix("-"), None)
    for query in queries:
        if any(map(word.fits, leaves(parse(query)))):
            raise UsageError(f"Your query `{query}` now asks for {word.text}; dismiss {exclusion}.")
    return [f"{query} {exclusion}" for query in queries]


def _start_subtopic(session: Session, topic: Topic, suggestion: Suggestion, now: datetime) -> str:
    path = add_subtopic(session, topic, suggestion.value)
    members = [one for one in verdicts.by_ids(session, suggestion.members) if one.relevant]
    for verdict in members:
        example = examples.of_verdict(session, verdict.id)
        filed = example.subtopics if example else []
        ratings.rate(session, topic, verdict, True, [*filed, path], now)
    return f"Added the subtopic {path}, with {counted(len(members), 'example')}."
