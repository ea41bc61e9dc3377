"""The same night on Scrapy, an extractor, datasketch, SQLite and scikit-learn.

python -m benchmarks.speed.stack trafilatura|resiliparse SEARCH_URL HOME
"""

import json
import sqlite3
import sys
from collections.abc import Callable, Iterator
from html import escape
from pathlib import Path
from typing import Any

from datasketch import MinHash, MinHashLSH
from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcess
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

Extractor = Callable[[str], str | None]

# Scrapy's advice for a crawl of many sites, with Nightsift's manners.
_SETTINGS = {
    "CONCURRENT_REQUESTS": 128,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 1,
    "COOKIES_ENABLED": False,
    "DOWNLOAD_DELAY": 1,
    "LOG_LEVEL": "ERROR",
    "RANDOMIZE_DOWNLOAD_DELAY": False,
    "ROBOTSTXT_OBEY": True,
    "TELNETCONSOLE_ENABLED": False,
}


class Night(Spider):
    name = "night"

    def __init__(self, search: str, extract: Extractor, database: sqlite3.Connection) -> None:
        super().__init__(start_urls=[f"{search}/search?pageno=1"])
        self._extract, self._database = extract, database
        self._index, self._blank = MinHashLSH(threshold=0.8), MinHash()

    def parse(self, response: Any, page: int = 1) -> Iterator[Request]:
        results = response.json()["results"]
        if results:
            yield response.follow(f"?pageno={page + 1}", cb_kwargs={"page": page + 1}, priority=1)
        for result in results:
            yield Request(result["url"], self._read, cb_kwargs={"title": result["title"]})

    def _read(self, response: Any, title: str) -> None:
        text = self._extract(response.text) or ""
        words, sketch = text.lower().split(), self._blank.copy()
        sketch.update_batch(" ".join(words[at : at + 5]).encode() for at in range(len(words)))
        if not self._index.query(sketch):
            self._index.insert(response.url, sketch)
            self._database.execute(
                "INSERT INTO pages VALUES (?, ?, ?)", (response.url, title, text)
            )


def _extractor(name: str) -> Extractor:
    if name == "trafilatura":
        import trafilatura

        return lambda html: trafilatura.extract(html)
    from resiliparse.extract.html2text import extract_plain_text

    return lambda html: extract_plain_text(html, main_content=True)


def _digest(database: sqlite3.Connection, examples: list[str]) -> str:
    pages = database.execute("SELECT url, title, text FROM pages").fetchall()
    texts = examples + [text for _, _, text in pages]
    vectors = TfidfVectorizer(sublinear_tf=True, min_df=2).fit_transform(texts)
    model = LinearSVC(class_weight="balanced", C=0.1)
    model.fit(vectors, [True] * len(examples) + [False] * len(pages))
    best = model.decision_function(vectors[len(examples) :]).argsort()[::-1][:20]
    return "".join(f'<p><a href="{pages[at][0]}">{escape(pages[at][1])}</a>' for at in best)


def main(extractor: str, search: str, home: Path) -> None:
    with sqlite3.connect(home / "pages.db") as database:
        database.execute("CREATE TABLE pages (url TEXT PRIMARY KEY, title TEXT, text TEXT)")
        process = CrawlerProcess(_SETTINGS)
        process.crawl(Night, search, _extractor(extractor), database)
        process.start()
        lines = (home / "examples.jsonl").read_text().splitlines()
        examples = [json.loads(line)["text"] for line in lines]
        (home / "digest.html").write_text(_digest(database, examples))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
