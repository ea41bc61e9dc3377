"""Registers a topic together with its first examples, or not at all."""

from collections.abc import Callable, Sequence

from crawler.inputs.read import is_missing
from crawler.inputs.records import Skipped
from nightsift.definitions import Definition, checked
from nightsift.errors import UsageError
from nightsift.examples import add_examples
from nightsift.inputs import Read, as_examples, read_documents
from nightsift.installation import Installation
from nightsift.settings import Settings
from nightsift.sources import available_sources
from nightsift.topics import add_topic, draft_topic
from nightsift.users import owner_for_new_topic
from storage.tables import Topic


def register(
    installation: Installation,
    given: Definition,
    email: str | None,
    read_examples: Callable[[], Sequence[Read]],
) -> tuple[Topic, list[Skipped]]:
    """One dead link among examples is reported and left out; a set with none usable stops all."""
    settings, database, now = installation.settings, installation.database, installation.clock()
    definition = checked(given, available_sources(settings))
    # A trial, so that a wrong name or schedule is refused before any example is fetched.
    with database.write() as session:
        draft_topic(session, owner_for_new_topic(session, email), definition, now)
        session.rollback()

    records, skipped = [], []
    for usable, unusable in read_examples():
        if unusable and not usable:
            raise UsageError(f"No topic was added. {unusable[0]}")
        records += usable
        skipped += unusable
    with database.write() as session:
        topic = add_topic(session, owner_for_new_topic(session, email), definition, now)
        add_examples(session, topic, records, now)
    return topic, skipped


def named_examples(
    settings: Settings, relevant: Sequence[str], irrelevant: Sequence[str]
) -> list[Read]:
    """From the command line, where a mistyped path stops all."""
    if missing := next(filter(is_missing, [*relevant, *irrelevant]), None):
        raise UsageError(f"There is no file or folder {missing}; check the path.")
    network = (settings.allow_networks, settings.host_delay)
    return [
        as_examples(read_documents(relevant, *network)),
        as_examples(read_documents(irrelevant, *network), irrelevant=True),
    ]
