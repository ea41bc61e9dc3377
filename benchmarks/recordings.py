"""Serves recorded replies of the search APIs on loopback, and has each source read its own.

python -m benchmarks.recordings FOLDER

FOLDER has a subfolder for each source. A file with `error` or a status in its name is served as
that failure, and must be reported as one.
"""

import asyncio
import re
import sys
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from crawler.documents import Candidate
from crawler.errors import CrawlError
from crawler.fetch.fetcher import Fetcher
from crawler.query import parse
from crawler.sources.arxiv import Arxiv
from crawler.sources.bing_news import BingNews
from crawler.sources.brave import Brave
from crawler.sources.crossref import Crossref
from crawler.sources.europe_pmc import EuropePmc
from crawler.sources.gdelt import Gdelt
from crawler.sources.hacker_news import HackerNews
from crawler.sources.openalex import OpenAlex
from crawler.sources.pubmed import Pubmed
from crawler.sources.search import Search, Source
from crawler.sources.searxng import Searxng
from crawler.sources.tavily import Tavily

# Where a search takes two calls, these answer the one that was not recorded.
_STAND_INS = {
    "esearch": b"<eSearchResult><Count>1</Count><IdList><Id>1</Id></IdList></eSearchResult>",
    "efetch": b"<PubmedArticleSet/>",
    "news": b'{"results": []}',
    "web": b'{"type": "search"}',
}
_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)
# Crossref's results are held to the query, and nearly every record has one of these.
_QUERY = parse("the OR and OR of OR in OR a OR ecology")


def sources(url: str) -> dict[str, Source]:
    return {
        "arxiv": Arxiv(url, 0),
        "bing_news": BingNews(url, 0),
        "brave": Brave("key", url, 0),
        "crossref": Crossref(None, url, 0),
        "europepmc": EuropePmc(url, 0),
        "gdelt": Gdelt(url, 0),
        "hackernews": HackerNews(url, 0),
        "openalex": OpenAlex(None, url, 0),
        "pubmed": Pubmed(None, url, 0),
        "searxng": Searxng(url),
        "tavily": Tavily(None, url, 0),
    }


class _Replay(BaseHTTPRequestHandler):
    recording: Path

    def do_GET(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        call, name = re.split(r"[/.?]", self.path)[1], self.recording.stem
        other = call in _STAND_INS and not name.replace("esummary", "esearch").startswith(call)
        status = re.search(r"_(4\d\d)$", name)
        self.send_response(int(status[1]) if status else 200)
        self.end_headers()
        self.wfile.write(_STAND_INS[call] if other else self.recording.read_bytes())

    do_POST = do_GET

    def log_message(self, *arguments: object) -> None:
        pass


async def first_results(source: Source) -> list[Candidate]:
    """The recording would be served for every further page too."""
    async with Fetcher([], 0) as fetcher:
        pages = source.pages(fetcher, Search(_QUERY, (), _LONG_AGO, None, datetime.now(UTC)))
        return await anext(pages, []) or (await anext(pages, []) if type(source) is Brave else [])


def main(folder: Path) -> int:
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Replay)
    Thread(target=server.serve_forever, daemon=True).start()
    misread = 0
    for name, source in sources(f"http://127.0.0.1:{server.server_port}").items():
        for _Replay.recording in sorted((folder / name).iterdir()):
            try:
                found, failed = asyncio.run(first_results(source)), False
                fields = ("title", "snippet", "published", "authors", "identifiers")
                counts = (f"{sum(bool(getattr(one, f)) for one in found)} {f}" for f in fields)
                outcome = f"{len(found)} results: {', '.join(counts)}"
            except CrawlError as error:
                outcome, failed = str(error), True
            wrong = failed != bool(re.search(r"error|_4\d\d$", _Replay.recording.stem))
            misread += wrong
            print(f"{'MISREAD ' * wrong}{name}/{_Replay.recording.name}: {outcome}")
    return misread


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
