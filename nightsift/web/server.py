"""Serves the web application and runs the scheduler beside it, until a signal stops both."""

import logging
import signal
import socket

import uvicorn

from nightsift.daemon import Daemon
from nightsift.errors import UsageError
from nightsift.installation import Installation
from nightsift.web.app import create_app
from scheduler import ticking

_log = logging.getLogger(__name__)


def serve(installation: Installation, host: str, port: int) -> None:
    listener = _listen(host, port)
    server = uvicorn.Server(uvicorn.Config(create_app(installation), log_config=None))
    # uvicorn raises the signal again once it has stopped, which would kill a night in mid-send.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    daemon = Daemon(installation)
    name = f"[{host}]" if ":" in host else host
    _log.info(
        "Running topics on schedule; health at http://%s:%d/healthz",
        name,
        listener.getsockname()[1],
    )
    with listener, ticking(daemon.tick):
        try:
            server.run([listener])
        finally:
            daemon.stop()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise UsageError(
            f"Can't listen on {host}:{port} ({error.strerror}); choose another --host or --port."
        ) from error
