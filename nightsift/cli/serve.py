"""`nightsift serve`."""

import logging
from typing import Annotated

from typer import Option

from nightsift.cli.options import installed


def serve(
    host: Annotated[str, Option(metavar="H", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(metavar="P", min=0, max=65535, help="The port.")] = 8470,
) -> None:
    """Run the daemon until stopped: the web app, and each topic on its schedule."""
    from nightsift.web import server

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("nightsift").setLevel(logging.INFO)
    # It warns of every tick that it skips while a night is in progress.
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    with installed() as installation:
        server.serve(installation, host, port)
