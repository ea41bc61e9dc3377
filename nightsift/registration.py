"""Registers a topic together with its first examples."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from classifier.texts import Example, Text
from crawler.inputs.read import is_missing
from nightsift.definitions import Definition, checked
from nightsift.errors import UsageError
from nightsift.examples import Change
from nightsift.importing import Import, prepare, store
from nightsift.inputs import as_examples, read_documents
from nightsift.installation import Installation
from nightsift.settings import Settings
from nightsift.sources import available_sources
from nightsift.topics import add_topic, draft_topic
from nightsift.users import owner_for_new_topic
from storage.tables import Topic


@dataclass(frozen=True)
class Registered:
    topic: Topic
    given: Import
    changes: Counter[Change]


def register(
    installation: Installation,
    typed: Definition,
    email: str | None,
    read_examples: Callable[[], Import] = Import,
) -> Registered:
    """With no query, a topic takes its feeds whole or else gets queries from its examples."""
    available, database = available_sources(installation.settings), installation.database
    # A trial, so that a wrong name or schedule is refused before any example is fetched.
    with database.write() as session:
        trial = checked(replace(typed, queries=typed.queries or ["trial"]), available)
        draft_topic(session, owner_for_new_topic(session, email), trial, installation.clock())
        session.rollback()

    given = read_examples()
    if given.skipped and not given.records and not given.feeds:
        raise UsageError(f"No topic was added. {given.skipped[0]}")
    typed = replace(typed, feeds=[*typed.feeds, *given.feeds])
    if not typed.queries and (typed.sources or not typed.feeds):
        typed = replace(typed, queries=_first_queries(given))
    definition = checked(typed, available)
    with database.write() as session:
        owner = owner_for_new_topic(session, email)
        topic = add_topic(session, owner, definition, installation.clock())
    followed = Counter({Change.FOLLOWED: len(set(given.feeds))})
    changes = followed + store(installation, topic.id, given)
    return Registered(topic, given, changes)


def named_examples(
    settings: Settings, relevant: Sequence[str], irrelevant: Sequence[str]
) -> Import:
    """From the command line. A mistyped path stops all, as does a kind with nothing usable."""
    if missing := next(filter(is_missing, [*relevant, *irrelevant]), None):
        raise UsageError(f"There is no file or folder {missing}; check the path.")
    reads = [
        as_examples(read_documents(relevant, settings)),
        as_examples(read_documents(irrelevant, settings), irrelevant=True),
    ]
    for usable, unusable in reads:
        if unusable and not usable:
            raise UsageError(f"No topic was added. {unusable[0]}")
    return prepare(settings, reads)


def _first_queries(given: Import) -> list[str]:
    taught = [
        Example(Text(one.document.title, one.document.text), one.relevant, one.subtopics)
        for one in given.records
        if one.relevant is not None
    ]
    if not any(one.relevant for one in taught):
        return []
    # It imports scikit-learn, which takes a second.
    from classifier.first_queries import word_pairs

    return word_pairs(taught)
