"""A corpus in JSON Lines. Unlike an input, it says how to divide it, and keeps its blank pages."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from classifier.texts import Text
from crawler import text, urls
from crawler.errors import ReadError
from crawler.inputs.records import Skipped
from crawler.read import workers
from crawler.read.html import parse_html
from nightsift.subtopics import subtopic_paths

_TESTED = {"test": True, **dict.fromkeys(("train", "training", "dev", "validation"), False)}


@dataclass(frozen=True)
class Entry:
    text: Text
    labels: tuple[str, ...]
    relevant: bool = True
    tested: bool | None = None
    group: str = ""


def read_lines(data: bytes, origin: str) -> Iterator[Entry | Skipped]:
    for number, line in enumerate(data.splitlines(), 1):
        # The brackets and commas of an array with a document to a line.
        if line := line.strip(b"[], \t"):
            try:
                fields = {
                    name.lower(): value for name, value in json.loads(line, strict=False).items()
                }
            except (ValueError, AttributeError, RecursionError):
                yield Skipped(f"{origin}, line {number}", "it is not a JSON object in UTF-8")
                continue
            try:
                yield _entry({name: value for name, value in fields.items() if value is not None})
            except ReadError as error:
                yield Skipped(f"{origin}, line {number}", str(error))


def _entry(fields: dict[str, Any]) -> Entry:
    title, body, html, address, split, group, relevant = (
        str(fields.get(name, "")).strip()
        for name in ("title", "text", "html", "url", "split", "group", "relevant")
    )
    if not fields.keys() & {"title", "text", "html"}:
        raise ReadError('it has no "title", "text" or "html"')
    if split and split.lower() not in _TESTED:
        raise ReadError('its "split" must be "train" or "test"')
    document = Text(text.title(title), text.body(body), url=urls.absolute(address))
    if html and not body:
        page = workers.read(parse_html, html, document.url)
        document = replace(
            document,
            title=document.title or page.title,
            body=page.text,
            emphasis=page.emphasis,
            links=page.links,
        )
    labels = fields.get("labels", [])
    paths = subtopic_paths(map(str, labels if isinstance(labels, list) else [labels]))
    wanted = relevant.lower() not in ("false", "no", "0")
    return Entry(document, paths, wanted, _TESTED.get(split.lower()), group)
