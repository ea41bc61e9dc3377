"""What commands print. Results go to standard output; all else goes to standard error."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import typer

from nightsift.run.progress import Progress, silent


def warn(message: str) -> None:
    """One line, whatever the message quotes."""
    shown = "".join(char if char.isprintable() else " " for char in message)
    print(shown, file=sys.stderr)


def print_json(lines: Iterable[Mapping[str, object]]) -> None:
    for line in lines:
        print(json.dumps(line, default=str))


def print_rows(lines: Sequence[Mapping[str, object]], *, as_json: bool, empty: str) -> None:
    """JSON Lines, or a table with a column for each field."""
    if as_json:
        print_json(lines)
    elif not lines:
        warn(empty)
    else:
        print_table(lines)


def print_table(lines: Sequence[Mapping[str, object]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    columns = (Column(name.replace("_", " ").capitalize(), overflow="fold") for name in lines[0])
    table = Table(*columns, box=None, pad_edge=False)
    for line in lines:
        table.add_row(*map(cell, line.values()))
    width = None if sys.stdout.isatty() else 10_000
    Console(markup=False, emoji=False, highlight=False, width=width).print(table)


def cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "; ".join(value) if isinstance(value, list) else "" if value is None else str(value)


def finish(skipped: Sequence[object]) -> None:
    """Name the inputs that failed, and exit with 1 if any did."""
    for item in skipped:
        warn(f"Skipped {item}")
    if skipped:
        raise typer.Exit(1)


def confirm(question: str, yes: bool) -> None:
    """Ask a person before something is deleted. A script is taken at its word."""
    if not yes and sys.stdin.isatty():
        typer.confirm(question, abort=True, err=True)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import progress
    from rich.console import Console

    columns = ("{task.description}", progress.BarColumn(), progress.MofNCompleteColumn())
    with progress.Progress(
        progress.SpinnerColumn(),
        *columns,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda stage, done, total: bar.update(
            task, description=stage, completed=done, total=total
        )
