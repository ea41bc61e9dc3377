"""`nightsift serve` and `nightsift worker`."""

import logging
from importlib.util import find_spec
from typing import Annotated

from typer import Option

from nightsift.cli.options import installed
from nightsift.errors import UsageError


def serve(
    host: Annotated[str, Option(metavar="H", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(metavar="P", min=0, max=65535, help="The port.")] = 8470,
) -> None:
    """Run the daemon until stopped: the web app, and each topic on its schedule."""
    from nightsift.web import server

    _start_log()
    with installed() as installation:
        server.serve(installation, host, port)


def worker() -> None:
    """Run due topics until stopped, beside any number of other workers. Needs PostgreSQL."""
    import signal
    from threading import Event

    from nightsift.daemon import Daemon
    from scheduler import ticking

    if not find_spec("procrastinate"):
        raise UsageError("Workers need an extra; install it with `uv tool install '.[workers]'`.")
    _start_log()
    with installed() as installation:
        if installation.database.engine.name != "postgresql":
            raise UsageError("Workers share a PostgreSQL database; set NIGHTSIFT_DATABASE_URL.")
        stopped = Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stopped.set())
        with Daemon(installation, worker=True) as daemon, ticking(daemon.tick):
            logging.getLogger(__name__).info("Working")
            while not stopped.wait(1):
                pass


def _start_log() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("nightsift").setLevel(logging.INFO)
