"""`nightsift hits` and `nightsift rate`."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from nightsift.cli.options import Json, Owner, Subtopics, TopicName, installed
from nightsift.cli.output import print_json, warn
from nightsift.wording import day

if TYPE_CHECKING:
    from nightsift.hits import Hit


class Rating(StrEnum):
    RELEVANT = "relevant"
    IRRELEVANT = "irrelevant"


def hits(
    name: TopicName,
    rejected: Annotated[bool, Option("--rejected", help="List the rejects instead.")] = False,
    search: Annotated[str, Option(metavar="WORDS", help="Only those with all these words.")] = "",
    limit: Annotated[int | None, Option(metavar="N", min=1, max=10**9, help="The best N.")] = None,
    user: Owner = None,
    as_json: Json = False,
) -> None:
    """List a topic's collection, best first."""
    from nightsift.hits import Filters, list_hits
    from nightsift.topics import find_topic

    with installed() as installation, installation.database.read() as session:
        topic = find_topic(session, name, user)
        found = list_hits(session, topic.id, Filters(rejected, search=search), limit)
    if as_json:
        print_json(map(vars, found))
    elif found:
        print("\n\n".join(map(_paragraph, found)))
    else:
        warn(f"No {'rejects' if rejected else 'hits'} {'with those words' if search else 'yet'}.")


def rate(
    name: TopicName,
    url: Annotated[str, Argument(metavar="URL")],
    rating: Annotated[Rating, Argument(metavar="relevant|irrelevant", case_sensitive=False)],
    subtopics: Subtopics = None,
    user: Owner = None,
) -> None:
    """Say whether a hit or a reject is relevant. It becomes an example."""
    from nightsift import ratings
    from nightsift.subtopics import subtopic_paths
    from nightsift.topics import find_topic

    with installed() as installation, installation.database.write() as session:
        topic = find_topic(session, name, user)
        verdict = ratings.seen_at(session, topic, url)
        relevant, paths = rating is Rating.RELEVANT, subtopic_paths(subtopics or ()) or None
        ratings.rate(session, topic, verdict, relevant, paths, installation.clock())
    print(f"Rated {rating}: {verdict.document.title or url}")
    warn("Other verdicts follow when the daemon or the next run judges recent documents again.")


def _paragraph(hit: "Hit") -> str:
    about = [*hit.subtopics, hit.site, *([day(hit.published)] if hit.published else [])]
    details = [
        " · ".join(about),
        hit.url,
        *(f"also at {url}" for url in hit.also_at),
        *hit.reasons,
        *([f"Judged on its snippet: {hit.unread}"] if hit.unread else []),
    ]
    return "\n      ".join([f"{hit.score:.2f}  {hit.title}", *details])
