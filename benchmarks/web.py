"""Labelled documents as web pages behind a search endpoint, on loopback."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qs, urlsplit

from benchmarks.tasks import Labelled

_PAGE_SIZE = 50
_PAGE = """<!doctype html><meta charset="utf-8"><title>{title}</title>
<nav><a href="/">Home</a> <a href="/archive">Archive</a> <a href="/about">About us</a></nav>
<article><h1>{title}</h1>{paragraphs}</article>
<footer>All rights reserved. Sign up for our newsletter to get the news each morning.</footer>"""


class Web:
    """The search returns every published document, as the task's query did."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.published: dict[str, Labelled] = {}

    def publish(self, documents: Sequence[Labelled]) -> None:
        self.published |= {f"{self.url}/story/{document.id}": document for document in documents}

    def answer(self, target: str) -> str | None:
        parts = urlsplit(target)
        if parts.path == "/search":
            end = int(parse_qs(parts.query)["pageno"][0]) * _PAGE_SIZE
            results = [
                {"url": url, "title": document.title, "content": document.text[:200]}
                for url, document in list(self.published.items())[end - _PAGE_SIZE : end]
            ]
            return json.dumps({"results": results})
        document = self.published.get(self.url + parts.path)
        if document is None:
            return None
        paragraphs = (f"<p>{escape(part)}</p>" for part in document.text.split("\n    "))
        return _PAGE.format(title=escape(document.title), paragraphs="".join(paragraphs))


@contextmanager
def serving(kind: type[Web] = Web) -> Iterator[Web]:
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            answer = web.answer(self.path)
            body = (answer or "").encode()
            self.send_response(404 if answer is None else 200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            """Stay quiet."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        web = kind(f"http://127.0.0.1:{server.server_port}")
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield web
        finally:
            server.shutdown()
