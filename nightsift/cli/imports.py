"""What `topic add` and `example add` ask and say about an import."""

import sys
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from nightsift.cli.output import warn

if TYPE_CHECKING:
    from nightsift.examples import Change
    from nightsift.importing import Import

OnlyMatching = Annotated[
    bool | None,
    typer.Option(
        "--only-matching/--all-records",
        help="Of a large library, take only what fits a query as examples, and the rest as known.",
    ),
]


def narrowed(given: "Import", queries: Sequence[str], only_matching: bool | None) -> "Import":
    """With no choice made, a person is asked and a script is told."""
    unfit = given.fitting_none(queries) if only_matching is not False else set()
    if unfit and only_matching is None:
        finding = f"{len(unfit):,} of the records fit no query, and would blur the topic"
        if sys.stdin.isatty():
            question = f"{finding}. Only note those as already known?"
            only_matching = typer.confirm(question, default=True, err=True)
        else:
            warn(f"{finding}; to only note those as known, import with --only-matching.")
    return given.only_known(unfit) if only_matching else given


def tell(given: "Import", changes: "Counter[Change]") -> None:
    for line in given.report(changes):
        print(line)
