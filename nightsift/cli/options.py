"""What many commands take, and how they open the installation."""

import os
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

if TYPE_CHECKING:
    from nightsift.installation import Installation
    from nightsift.settings import Settings

TopicName = Annotated[str, Argument(metavar="TOPIC", help="The topic's name.")]
Inputs = Annotated[
    list[str], Argument(metavar="INPUT", help="Files, folders, URLs, DOIs or arXiv ids.")
]
Owner = Annotated[
    str | None, Option("--user", metavar="EMAIL", help="Whose topic, where that is not plain.")
]
NewOwner = Annotated[str | None, Option(metavar="EMAIL", help="Who gets the digest; added if new.")]
Subtopics = Annotated[
    list[str] | None, Option("--subtopic", metavar="PATH", help="A subtopic, such as storage/flow.")
]
Json = Annotated[bool, Option("--json", help="Print JSON Lines, and nothing else.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Don't ask first.")]


def settings() -> "Settings":
    from nightsift.settings import load_settings

    return load_settings(os.environ)


def installed() -> "AbstractContextManager[Installation]":
    from nightsift.installation import open_installation

    return open_installation(settings())
