"""Many sites on loopback, and a search endpoint that returns all their pages."""

import asyncio
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from threading import Thread
from urllib.parse import parse_qs, urlsplit

from benchmarks.speed.pages import Pages

HOSTS, SEARCH_PAGES = 500, 5
QUERY = "news"


@dataclass
class Sites:
    pages: Pages
    count: int
    latency: float
    port: int = 0
    served: int = 0
    """How many pages have been asked for."""

    @property
    def search_url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while request := await reader.readuntil(b"\r\n\r\n"):
                kind, body = self._answer(request.split()[1].decode())
                await asyncio.sleep(self.latency)
                head = f"Content-Type: {kind}; charset=utf-8\r\nContent-Length: {len(body)}"
                writer.write(f"HTTP/1.1 200 OK\r\n{head}\r\n\r\n".encode() + body)
                await writer.drain()
        writer.close()

    def _answer(self, target: str) -> tuple[str, bytes]:
        parts = urlsplit(target)
        if parts.path == "/robots.txt":
            return "text/plain", b"User-agent: *\nDisallow: /private/\n"
        if parts.path != "/search":
            self.served += 1
            return "text/html", self.pages.html(int(parts.path.removeprefix("/story/")))
        size = -(-self.count // SEARCH_PAGES)
        end = int(parse_qs(parts.query)["pageno"][0]) * size
        results = [
            {"url": f"http://{_host(at)}:{self.port}/story/{at}", "title": f"{QUERY} {at}"}
            for at in range(self.count)[end - size : end]
        ]
        return "application/json", json.dumps({"results": results}).encode()


def _host(number: int) -> str:
    high, low = divmod(number % HOSTS, 250)
    return f"127.0.{high + 1}.{low + 1}"


@contextmanager
def serving(pages: Pages, count: int, latency: float) -> Iterator[Sites]:
    sites, loop = Sites(pages, count, latency), asyncio.new_event_loop()
    search = loop.run_until_complete(asyncio.start_server(sites.serve, "127.0.0.1", 0))
    sites.port = search.sockets[0].getsockname()[1]
    hosts = [_host(number) for number in range(HOSTS)]
    others = loop.run_until_complete(asyncio.start_server(sites.serve, hosts, sites.port))
    Thread(target=loop.run_forever, daemon=True).start()
    try:
        yield sites
    finally:
        for close in (search.close, others.close, loop.stop):
            loop.call_soon_threadsafe(close)
