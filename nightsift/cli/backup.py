"""`nightsift backup` and `nightsift restore`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from nightsift.cli.options import installed
from nightsift.cli.output import progress_bar
from nightsift.wording import counted


def backup(
    path: Annotated[
        Path, Argument(metavar="FILE", help="A new file, or a folder to make one in.")
    ] = Path(),
) -> None:
    """Copy the whole database into one file, even while the daemon is running."""
    from nightsift.backups import back_up

    with installed() as installation, progress_bar():
        if path.is_dir():
            path /= f"nightsift-{installation.clock():%Y-%m-%d-%H%M%S}.db"
        back_up(installation, path)
    print(f"Backed up to {path}")


def restore(
    path: Annotated[Path, Argument(metavar="FILE", help="From `nightsift backup`.")],
) -> None:
    """Fill an empty installation, on SQLite or PostgreSQL, from a backup."""
    from nightsift import backups

    with installed() as installation, progress_bar():
        users = backups.restore(installation, path)
    print(f"Restored {counted(users, 'user')} with their topics.")
