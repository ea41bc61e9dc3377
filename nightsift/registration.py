"""Registers a topic together with its first examples, or not at all."""

from collections.abc import Sequence

from crawler.inputs.read import is_missing
from crawler.inputs.records import Skipped
from nightsift.definitions import Definition, checked
from nightsift.errors import UsageError
from nightsift.examples import add_examples
from nightsift.inputs import as_examples, read_documents
from nightsift.installation import Installation
from nightsift.sources import available_sources
from nightsift.topics import add_topic
from nightsift.users import owner_for_new_topic
from storage.tables import Topic


def register(
    installation: Installation,
    given: Definition,
    email: str | None,
    relevant: Sequence[str],
    irrelevant: Sequence[str],
) -> tuple[Topic, list[Skipped]]:
    """One dead link among the examples is reported and left out; a mistyped path stops all."""
    settings, database, now = installation.settings, installation.database, installation.clock()
    definition = checked(given, available_sources(settings))
    # A trial, so that a wrong name or schedule is refused before any example is fetched.
    with database.write() as session:
        add_topic(session, owner_for_new_topic(session, email), definition, now)
        session.rollback()
    if missing := next(filter(is_missing, [*relevant, *irrelevant]), None):
        raise UsageError(f"There is no file or folder {missing}; check the path.")

    records, skipped = [], []
    for names, unwanted in ((relevant, False), (irrelevant, True)):
        read = read_documents(names, settings.allow_networks, settings.host_delay)
        usable, unusable = as_examples(read, irrelevant=unwanted)
        if unusable and not usable:
            raise UsageError(f"No topic was added. {unusable[0]}")
        records += usable
        skipped += unusable
    with database.write() as session:
        topic = add_topic(session, owner_for_new_topic(session, email), definition, now)
        add_examples(session, topic, records, now)
    return topic, skipped
