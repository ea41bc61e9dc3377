"""CSV and JSON Lines, which have the same fields."""

import csv
import json
from collections.abc import Iterable, Iterator
from io import StringIO

from crawler.documents import Document
from crawler.inputs import cells
from crawler.outputs.hit import Hit


def write_csv(name: str, hits: Iterable[Hit]) -> Iterator[str]:
    # Without a byte order mark, Excel does not take it for UTF-8.
    yield "\ufeff" + _row([*_fields(Hit(Document("", ""))), "abstract"])
    for hit in hits:
        yield _row(map(_cell, [*_fields(hit).values(), hit.abstract()]))


def write_json_lines(name: str, hits: Iterable[Hit]) -> Iterator[str]:
    for hit in hits:
        fields = _fields(hit) | {"labels": hit.subtopics, "text": hit.document.text}
        yield json.dumps(fields, default=str) + "\n"


def _fields(hit: Hit) -> dict[str, object]:
    document = hit.document
    return {
        "published": document.published,
        "title": document.title,
        "url": document.url,
        "subtopics": hit.subtopics,
        "score": None if hit.score is None else round(hit.score, 4),
        "authors": document.authors,
        "year": hit.year,
        **{scheme: hit.identifier(scheme) or None for scheme in ("doi", "pmid", "arxiv")},
        "also_at": hit.also_at,
    }


def _cell(value: object) -> object:
    if isinstance(value, tuple):
        value = cells.joined(value)
    return cells.guarded(value) if isinstance(value, str) else value


def _row(values: Iterable[object]) -> str:
    row = StringIO()
    csv.writer(row).writerow(values)
    return row.getvalue()
