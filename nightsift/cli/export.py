"""`nightsift export` and `nightsift import`."""

import io
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crawler.outputs.formats import Format
from nightsift.cli.options import NewOwner, Owner, TopicName, installed
from nightsift.errors import NightsiftError, UsageError
from nightsift.wording import counted

_TOPIC = "topic"
Kind = StrEnum("Kind", [*Format, _TOPIC])  # type: ignore[misc]


def export(
    name: TopicName,
    kind: Annotated[
        Kind | None,
        Option("--format", case_sensitive=False, help="By default, the output's ending, else csv."),
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="A new file to write.")
    ] = None,
    subtopic: Annotated[str | None, Option(metavar="PATH", help="Only its hits.")] = None,
    user: Owner = None,
) -> None:
    """Write a topic's hits, or the topic itself, as a file.

    `--format topic` writes its definition, examples and ratings, for `nightsift import`.
    """
    from nightsift.exports import collection
    from nightsift.hits import Filters, select
    from nightsift.subtopics import has_subtopic
    from nightsift.topics import find_topic

    chosen = kind or _by_ending(output.suffix.lower() if output else "")
    form = None if chosen == _TOPIC else Format(chosen)
    filters = Filters(subtopic=subtopic)
    if output and output.exists():
        raise UsageError(f"{output} already exists, and was not overwritten; choose another name.")
    with installed() as installation:
        with installation.database.read() as session:
            topic = find_topic(session, name, user)
            if subtopic and not has_subtopic(session, topic, subtopic):
                raise UsageError(
                    f"Topic {topic.name!r} has no subtopic {subtopic!r}; "
                    "`nightsift topic show` lists them."
                )
        pieces = collection.export(installation.database, topic, form, filters)
        if output is None:
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8", newline="")
            sys.stdout.writelines(pieces)
            return
        try:
            with output.open("x", encoding="utf-8", newline="") as file:
                file.writelines(pieces)
        except OSError as error:
            problem = f"{output} can't be written ({error.strerror}); check its folder."
            raise NightsiftError(problem) from error
        with installation.database.read() as session:
            hits = counted(len(select(session, topic.id, filters, 0, None)), "hit")
    print(f"Wrote {hits if form else 'the definition, examples and ratings'} to {output}")


def _by_ending(ending: str) -> str:
    endings = {form.suffix: form.value for form in Format} | {".json": _TOPIC}
    if ending and ending not in endings:
        raise UsageError(
            f"No format ends in {ending}; end the name in {', '.join(endings)}, or give --format."
        )
    return endings.get(ending, Format.CSV)


def import_(
    path: Annotated[Path, Argument(metavar="FILE", exists=True, dir_okay=False)],
    name: Annotated[
        str | None, Option("--name", metavar="NAME", help="Another name for the topic.")
    ] = None,
    user: NewOwner = None,
) -> None:
    """Add a topic from a file that `export --format topic` wrote.

    For references, bookmarks and other documents, use `nightsift example add`.
    """
    from crawler.inputs.sizes import MAX_FILE_BYTES
    from nightsift.exports.topic_file import restore_topic

    if path.stat().st_size > MAX_FILE_BYTES:
        raise UsageError(f"{path} is over {MAX_FILE_BYTES // 10**6} MB; use `nightsift backup`.")
    with installed() as installation:
        topic = restore_topic(installation, path.read_bytes(), user, name)
    print(f"Added topic {topic.name!r} for {topic.user.email}; `nightsift run` runs it now.")
