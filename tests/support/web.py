"""HTTP servers on loopback."""

import json
import select
import socket
import time
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import SystemRandom
from threading import Thread
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Answer:
    body: object = ""
    """Text, bytes, or an iterator of bytes to stream."""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    target: str
    headers: dict
    at: float
    body: bytes = b""

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def params(self):
        return dict(parse_qsl(urlsplit(self.target).query))


class Site:
    """`routes` maps a path to text, an Answer, a list of them in turn, or a handler.

    It answers as a proxy too: from its own routes for http, and with a tunnel for https,
    which leads to `tunnel_to` if that is set.
    """

    def __init__(self, host="127.0.0.1", tls=None):
        self.routes = {}
        self.requests = []
        self.tunnel_to = None
        self._server = ThreadingHTTPServer((host, 0), _Handler)
        self._server.site = self
        self._server.handle_error = lambda *arguments: None
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://{host}:{self._server.server_port}"
        Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def add(self, path, answer):
        self.routes[path] = answer
        return self.url + path

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def answer(self, request):
        answer = self.routes.get(request.path, Answer("Not here", 404))
        if isinstance(answer, list):
            answer = answer.pop(0) if len(answer) > 1 else answer[0]
        answer = answer(request) if callable(answer) else answer
        return answer if isinstance(answer, Answer) else Answer(answer)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        answer = self.server.site.answer(self._record())
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        whole = isinstance(body, bytes)
        framing = {"Content-Length": len(body)} if whole else {"Connection": "close"}
        self.send_response(answer.status)
        headers = {"Content-Type": "text/html; charset=utf-8", **framing, **answer.headers}
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        for chunk in [] if self.command == "HEAD" else [body] if whole else body:
            self.wfile.write(chunk)

    do_HEAD = do_POST = do_GET

    def do_CONNECT(self):
        self._record()
        host, _, port = (self.server.site.tunnel_to or self.path).rpartition(":")
        with socket.create_connection((host, int(port))) as far, suppress(OSError):
            self.send_response(200)
            self.end_headers()
            other = {self.connection: far, far: self.connection}
            while ready := select.select(list(other), [], [], 5)[0]:
                if not (data := ready[0].recv(65536)):
                    break
                other[ready[0]].sendall(data)
        self.close_connection = True

    def _record(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.path, dict(self.headers), time.monotonic(), body)
        self.server.site.requests.append(request)
        return request

    def log_message(self, *arguments):
        pass


def redirect(location):
    return Answer(status=302, headers={"Location": location})


def article(title, text, head=""):
    return (
        f"<!doctype html><title>{escape(title)}</title>{head}"
        "<nav><a href='/'>Home</a></nav>"
        f"<article><h1>{escape(title)}</h1><p>{escape(text)}</p></article>"
        "<footer>All rights reserved by the publisher of this site.</footer>"
    )


def rss(items):
    entries = "".join(
        f"<item><title>{escape(title)}</title><link>{escape(url)}</link>"
        f"<description>{escape(teaser)}</description></item>"
        for title, url, teaser in items
    )
    return f'<rss version="2.0"><channel><title>Feed</title>{entries}</channel></rss>'


def status_feed(link, numbers):
    items = (
        f"<item><title>Status</title><link>{link}</link><guid>incident-{number}</guid>"
        f"<description>Jaguar number {number} is loose.</description></item>"
        for number in numbers
    )
    return f"<rss><channel>{''.join(items)}</channel></rss>"


def searxng(results, size=10):
    """A route that pages through a list of results, as the list stands at each request."""

    def answer(request):
        end = int(request.params["pageno"]) * size
        return json.dumps({"results": results[end - size : end], "unresponsive_engines": []})

    return answer


def free_port():
    """Below the ports that the system hands out, so that no connection takes it meanwhile."""
    while True:
        port = SystemRandom().randrange(10_000, 32_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
