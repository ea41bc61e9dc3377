"""A PostgreSQL server of the tests' own."""

import os
import shutil
import subprocess
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.web import free_port


@dataclass
class Server:
    url: str
    """Without a database's name."""
    restart: Callable
    """As after a crash."""


def find_programs():
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return found and Path(found).parent


@contextmanager
def running(programs):
    # PostgreSQL refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    with TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def call(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, capture_output=True)

        port = free_port()
        call("initdb", "-U", "nightsift", "-A", "trust", "-E", "UTF8", "--no-sync")
        options = f"-F -p {port} -h 127.0.0.1 -k {folder}"
        call("pg_ctl", "-w", "-l", f"{folder}/log", "-o", options, "start")
        try:
            restart = partial(
                call, "pg_ctl", "-w", "-l", f"{folder}/log", "-m", "immediate", "restart"
            )
            yield Server(f"postgresql://nightsift@127.0.0.1:{port}", restart)
        finally:
            call("pg_ctl", "-m", "immediate", "stop")
