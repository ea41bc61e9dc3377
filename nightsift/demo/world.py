"""The demo's small web: fictional sites, a search endpoint and a mail sink, all on loopback."""

import json
import socket
import tomllib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from textwrap import shorten
from threading import Thread
from urllib.parse import parse_qs, urlsplit

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import Envelope
from jinja2 import Template

_FILES = files("nightsift.demo")
_PAGE_SIZE = 10


@dataclass(frozen=True)
class Page:
    site: str
    title: str
    text: str
    night: int = 1
    dead: bool = False

    @property
    def path(self) -> str:
        return "/" + "-".join(filter(str.isalpha, self.title.lower().split()))


@dataclass
class World:
    pages: list[Page]
    today: date
    night: int = 1
    addresses: dict[str, str] = field(default_factory=dict)
    """Each site's base URL, and under "search" and "mail" those servers'."""
    mails: list[bytes] = field(default_factory=list)

    def answer(self, site: str, target: str) -> tuple[int, str]:
        parts = urlsplit(target)
        if site == "search":
            return 200, json.dumps(self._results(parse_qs(parts.query)))
        for page in self.pages:
            if (page.site, page.path) == (site, parts.path) and not page.dead:
                template = Template((_FILES / "page.html").read_text("utf-8"), autoescape=True)
                published = self.today - timedelta(days=2 - page.night)
                return 200, template.render(page=page, published=published)
        return 404, "Not found"

    async def handle_DATA(self, server: object, session: object, envelope: Envelope) -> str:
        self.mails.append(envelope.original_content or b"")
        return "250 OK"

    def _results(self, params: dict[str, list[str]]) -> dict[str, object]:
        found = [
            {
                "url": self.addresses[page.site] + page.path,
                "title": page.title,
                "content": shorten(page.text, 220, placeholder="…"),
            }
            for page in self.pages
            if page.night <= self.night and params["q"][0] in f"{page.title} {page.text}".lower()
        ]
        end = int(params["pageno"][0]) * _PAGE_SIZE
        return {"results": found[end - _PAGE_SIZE : end], "unresponsive_engines": []}


def load_pages() -> list[Page]:
    entries = tomllib.loads((_FILES / "pages.toml").read_text("utf-8"))["page"]
    texts = {entry["title"]: entry.get("text") for entry in entries}
    for entry in entries:
        if original := entry.pop("copy_of", None):
            entry["text"] = f"{texts[original]} Reprinted with permission."
    return [Page(**entry) for entry in entries]


@contextmanager
def running(world: World) -> Iterator[None]:
    with ExitStack() as servers:
        for site in {"search"} | {page.site for page in world.pages}:
            server = ThreadingHTTPServer(("127.0.0.1", 0), _handler(world, site))
            servers.enter_context(server)
            Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            servers.callback(server.shutdown)
            world.addresses[site] = f"http://127.0.0.1:{server.server_port}"
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        sink = Controller(world, "127.0.0.1", port, server_hostname="localhost")
        sink.start()
        servers.callback(sink.stop)
        world.addresses["mail"] = f"smtp://127.0.0.1:{port}"
        yield


def _handler(world: World, site: str) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            status, body = world.answer(site, self.path)
            self.send_response(status)
            kind = "application/json" if site == "search" else "text/html; charset=utf-8"
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, format: str, *args: object) -> None:
            """Keep the demo's output to its own story."""

    return Handler
