"""Serves the web application and runs the scheduler beside it, until a signal stops both."""

import errno
import logging
import signal
import socket
import sys

import uvicorn

from nightsift.credentials import PRINTED_LINK, issue
from nightsift.daemon import Daemon
from nightsift.errors import UsageError
from nightsift.installation import Installation
from nightsift.links import SERVED_AT, Links, load_links
from nightsift.web.app import create_app
from nightsift.web.site import Site
from scheduler import ticking
from storage import facts, users
from storage.tables import Proof

# A request gives up the interpreter at each row that it reads. At Python's default of 5 ms, a run
# on another thread would make it wait that long each time.
_SWITCH_SECONDS = 0.0002
_log = logging.getLogger(__name__)


def serve(installation: Installation, host: str, port: int) -> None:
    sys.setswitchinterval(_SWITCH_SECONDS)
    with _listen(host, port) as listener:
        name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        address = f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}"
        with installation.database.write() as session:
            facts.put(session, SERVED_AT, address)
        links = load_links(installation)
        daemon = Daemon(installation)
        app = create_app(Site(installation, links, daemon.tick, daemon.is_stuck))
        # No access log: addresses hold tokens.
        config = uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=2)
        server = uvicorn.Server(config)
        # Before any work starts. And uvicorn raises the signal again once it has stopped.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, server.handle_exit)
        with daemon, ticking(daemon.tick):
            _log.info("Listening on %s, and running topics on schedule", address)
            _welcome(installation, links)
            server.run([listener])


def _welcome(installation: Installation, links: Links) -> None:
    """Until an admin has signed in, print a way to."""
    with installation.database.write() as session:
        admins = users.admins(session)
        if any(admin.signed_in_at for admin in admins):
            return
        first = admins[0] if admins else None
        secret = issue(session, first, Proof.LINK, installation.clock(), PRINTED_LINK)
    purpose = f"sign in as {first.email}" if first else "make your account"
    print(f"Open this link to {purpose}:\n{links.sign_in(secret)}", flush=True)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        taken = error.errno == errno.EADDRINUSE
        cause = "it is in use, perhaps by another `nightsift serve`" if taken else error.strerror
        raise UsageError(
            f"Can't listen on {host}:{port} ({cause}); choose another --host or --port."
        ) from error
    # Connections inherit it. Without it, each reply waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
