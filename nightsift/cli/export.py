"""`nightsift export` and `nightsift import`."""

import io
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crawler.outputs.formats import Format
from nightsift.cli.options import Owner, TopicName, installed
from nightsift.errors import UsageError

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
    """Write a collection or, with `--format topic`, a topic's definition, examples and ratings."""
    from nightsift.exports import collection
    from nightsift.hits import Filters
    from nightsift.topics import find_topic

    endings = {form.suffix: form.value for form in Format} | {".json": _TOPIC}
    chosen = kind or endings.get(output.suffix.lower() if output else "", Format.CSV)
    if output and output.exists():
        raise UsageError(f"{output} already exists, and was not overwritten; choose another name.")
    with installed() as installation:
        with installation.database.read() as session:
            topic = find_topic(session, name, user)
        form = None if chosen == _TOPIC else Format(chosen)
        pieces = collection.export(installation.database, topic, form, Filters(subtopic=subtopic))
        if output:
            with output.open("x", encoding="utf-8", newline="") as file:
                file.writelines(pieces)
        else:
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8", newline="")
            sys.stdout.writelines(pieces)


def import_(
    path: Annotated[Path, Argument(metavar="FILE", exists=True, dir_okay=False)],
    name: Annotated[str | None, Option("--name", metavar="NAME", help="Another name.")] = None,
    user: Annotated[
        str | None, Option(metavar="EMAIL", help="Who gets the digest; added if new.")
    ] = None,
) -> None:
    """Add a topic from a file that `export --format topic` wrote."""
    from crawler.inputs.sizes import MAX_FILE_BYTES
    from nightsift.exports.topic_file import restore_topic

    if path.stat().st_size > MAX_FILE_BYTES:
        raise UsageError(f"{path} is over {MAX_FILE_BYTES // 10**6} MB; use `nightsift backup`.")
    with installed() as installation:
        topic = restore_topic(installation, path.read_bytes(), user, name)
    print(f"Added topic {topic.name!r} for {topic.user.email}; `nightsift run` runs it now.")
