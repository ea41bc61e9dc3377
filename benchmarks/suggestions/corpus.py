"""A whole corpus behind a search engine, and what an alert task wants from it."""

import gzip
import json
import random
import sqlite3
from dataclasses import dataclass
from pathlib import Path

from benchmarks.tasks import Labelled, Task
from crawler import text, urls
from crawler.documents import Candidate
from crawler.fetch.fetcher import Fetcher
from crawler.query import Query, parse
from crawler.read.html import parse_html
from crawler.sources import syntax
from crawler.sources.search import Pages, Search

# By the first word of a task's name.
CORPORA = {"news": "20newsgroups", "wire": "reuters90", "web": "webkb", "arxiv": "arxiv"}
EXAMPLES = 10
# A trial search sees pages as short as a web engine's. Later ones are long, so that none is cut.
_SHORT_PAGES, _SHORT, _LONG = 5, 20, 500


class Corpus:
    """A source of whole records, ranked by BM25 on FTS5. A record's address ends in its place."""

    def __init__(self, data: Path, name: str) -> None:
        with gzip.open(data / "corpora" / f"{name}.jsonl.gz") as lines:
            self.documents = [_document(json.loads(line)) for line in lines]
        self._index = sqlite3.connect(":memory:")
        self._index.execute("CREATE VIRTUAL TABLE texts USING fts5(title, text, tokenize=porter)")
        self._index.executemany(
            "INSERT INTO texts (rowid, title, text) VALUES (?, ?, ?)",
            ((at, one.title, one.text) for at, one in enumerate(self.documents)),
        )

    def search(self, query: Query) -> list[int]:
        spelled = syntax.boolean(query, lambda term: f'"{term.words}"')
        statement = "SELECT rowid FROM texts WHERE texts MATCH ? ORDER BY rank"
        return [at for (at,) in self._index.execute(statement, [spelled])]

    async def pages(self, fetcher: Fetcher, search: Search) -> Pages:
        found, short = self.search(search.query), _SHORT_PAGES * _SHORT
        for start in [*range(0, short, _SHORT), *range(short, len(found), _LONG)]:
            yield list(map(self._record, found[start:][: _SHORT if start < short else _LONG]))

    def _record(self, at: int) -> Candidate:
        url, one = f"https://corpus.invalid/{at}", self.documents[at]
        return Candidate(urls.key(url), url, one.title, one.text, complete=True)


@dataclass(frozen=True)
class Wanted:
    subtopics: dict[int, tuple[str, ...]]
    """Of each relevant document, by its place in the corpus."""
    examples: list[int]


def wanted(corpus: Corpus, task: Task, draw: int) -> Wanted:
    """The examples are drawn from what the task's query finds, as its own are."""
    names = subtopics_of(task)
    labelled = (
        (at, tuple(name for name in names if any(_is_under(its, name) for its in one.labels)))
        for at, one in enumerate(corpus.documents)
    )
    subtopics = {at: labels for at, labels in labelled if labels}
    found = sorted(subtopics.keys() & corpus.search(parse(task.query)))
    random.Random(f"{task.name} {draw}").shuffle(found)
    turns = zip(*([at for at in found if name in subtopics[at]] for name in names), strict=False)
    examples = list(dict.fromkeys([*(at for turn in turns for at in turn), *found]))
    return Wanted(subtopics, examples[:EXAMPLES])


def subtopics_of(task: Task) -> list[str]:
    return sorted({name for one in task.documents for name in one.labels})


def _is_under(label: str, name: str) -> bool:
    return f"{label.replace('/', '-')}-".startswith(f"{name}-")


def _document(row: dict[str, str]) -> Labelled:
    page = parse_html(row["html"]) if "html" in row else None
    title, body = (page.title, page.text) if page else (row["title"], row["text"])
    return Labelled(row["id"], text.title(title), text.body(body), tuple(row["labels"]))
