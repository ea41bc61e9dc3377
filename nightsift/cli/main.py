"""The `nightsift` command."""

import io
import os
import sys

import typer

from nightsift import memory
from nightsift.cli import (
    backup,
    demo,
    doctor,
    evaluate,
    example,
    export,
    hits,
    read,
    run,
    serve,
    sift,
    suggest,
    topic,
    user,
    why,
)
from nightsift.cli.output import warn
from nightsift.errors import NightsiftError, UsageError
from storage.errors import StorageError

app = typer.Typer(
    help="Searches for you every night, and mails only what is new and relevant.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
_COMMANDS = (
    *(demo.demo, serve.serve, run.run, hits.hits, hits.rate, why.why, suggest.suggest),
    *(read.read, sift.sift, evaluate.evaluate, export.export, export.import_),
    *(backup.backup, backup.restore, doctor.doctor, serve.worker),
)
for command in _COMMANDS:
    app.command(command.__name__.rstrip("_"))(command)
for group in (topic.app, example.app, user.app):
    app.add_typer(group)


def main() -> None:
    memory.tune()
    # A console or a pipe may not have every character that a page has.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    sys.exit(execute(sys.argv[1:]))


def execute(arguments: list[str]) -> int:
    """Run a command line, and return its exit status."""
    try:
        status = app(arguments or ["--help"], prog_name="nightsift", standalone_mode=False)
        sys.stdout.flush()
    except typer.TyperException as error:
        command = getattr(getattr(error, "ctx", None), "command_path", "nightsift")
        problem = error.format_message().replace("Value error, ", "").rstrip(".")
        warn(f"{problem}; see `{command} --help`.")
        return 2
    except (NightsiftError, StorageError) as error:
        warn(str(error))
        return 2 if isinstance(error, UsageError) else 1
    except typer.Abort:
        return 1
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Keep Python's last flush from complaining.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        warn(f"{error.filename or 'A file'} can't be used ({error.strerror}); check the disk.")
        return 1
    return status if isinstance(status, int) else 0
