"""`nightsift suggest`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Option

from nightsift.cli.options import Json, Owner, TopicName, installed
from nightsift.cli.output import print_rows, print_table, warn
from nightsift.errors import UsageError

if TYPE_CHECKING:
    from nightsift.installation import Installation

_FIELDS = ("id", "kind", "value", "reason")


def suggest(
    name: TopicName,
    accept: Annotated[
        list[int] | None, Option(metavar="ID", help="Make the change with this id first.")
    ] = None,
    dismiss: Annotated[
        list[int] | None, Option(metavar="ID", help="Never suggest this again.")
    ] = None,
    user: Owner = None,
    as_json: Json = False,
) -> None:
    """Suggest queries, exclusions, feeds and subtopics, and show what each search yields."""
    import asyncio

    from nightsift.suggestions import yields
    from nightsift.topics import find_topic
    from storage.suggestions import open_of

    with installed() as installation:
        topic_id, changes = _answer(installation, name, user, set(accept or ()), set(dismiss or ()))
        for change in changes:
            (warn if as_json else print)(change)
        asyncio.run(_refresh(installation, topic_id))
        with installation.database.read() as session:
            topic = find_topic(session, name, user)
            offered = open_of(session, topic.id)
            worth = [] if as_json else yields(session, topic)
    lines = [{key: getattr(one, key) for key in _FIELDS} for one in offered]
    empty = "Nothing to suggest yet; runs, examples and ratings bring more to go on."
    print_rows(lines, as_json=as_json, empty=empty)
    if worth:
        print("\nRecent hits, and those that only this found:")
        print_table(list(map(asdict, worth)))
    if lines and not as_json:
        warn("To make one of these changes, add --accept ID; to be rid of one, --dismiss ID.")


def _answer(
    installation: "Installation", name: str, user: str | None, yes: set[int], no: set[int]
) -> tuple[int, list[str]]:
    """The topic's id, and what has changed. One wrong id leaves everything as it was."""
    from nightsift.suggestions import accept, dismiss
    from nightsift.topics import find_topic
    from storage.suggestions import open_of

    if yes & no:
        raise UsageError(f"Suggestion {min(yes & no)} is both accepted and dismissed; choose one.")
    with installation.database.write() as session:
        topic = find_topic(session, name, user)
        listed = {one.id: one for one in open_of(session, topic.id)}
        if unknown := (yes | no) - listed.keys():
            raise UsageError(
                f"Topic {topic.name!r} has no open suggestion {min(unknown)}; "
                "`nightsift suggest` shows the present ids."
            )
        changes = [accept(session, topic, listed[key], installation.clock()) for key in sorted(yes)]
        for key in sorted(no):
            dismiss(session, listed[key])
            changes.append(f"Dismissed the {listed[key].kind} {listed[key].value}.")
        return topic.id, changes


async def _refresh(installation: "Installation", topic_id: int) -> None:
    from nightsift.night import open_shift
    from nightsift.sources import available_sources
    from nightsift.suggestions import refresh

    offers = available_sources(installation.settings)
    async with open_shift(installation) as shift:
        await refresh(installation.database, shift.fetcher, offers, topic_id, installation.clock())
