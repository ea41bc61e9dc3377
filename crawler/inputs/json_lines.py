"""JSON Lines: a document to a line."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from crawler import text, urls
from crawler.dates import parse_date
from crawler.documents import Document
from crawler.errors import ReadError
from crawler.inputs.records import Record, Skipped, is_blank
from crawler.read import workers
from crawler.read.html import parse_html
from crawler.read.language import with_language

_ANSWERS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def read_json_lines(content: str, origin: str) -> Iterator[Record | Skipped]:
    for place, fields in _objects(content):
        try:
            yield _record(fields, origin, f"{origin}, {place}")
        except ReadError as error:
            yield Skipped(f"{origin}, {place}", str(error))


def _objects(content: str) -> Iterator[tuple[str, object]]:
    """The file's values. People also save them as one array, or one object over many lines."""
    whole = _parsed(content)
    if isinstance(whole, dict | list):
        for number, value in enumerate(whole if isinstance(whole, list) else [whole], 1):
            yield f"record {number}", value
        return
    # Not splitlines(): JSON strings may hold other line separators unescaped.
    for number, line in enumerate(re.split(r"\r\n?|\n", content), 1):
        if line.strip():
            yield f"line {number}", _parsed(line.rstrip(", \t"))


def _parsed(value: str) -> object:
    try:
        return json.loads(value, strict=False)
    except (ValueError, RecursionError):
        return None


def _record(value: object, origin: str, place: str) -> Record:
    if not isinstance(value, dict):
        raise ReadError('it is not a JSON object; write each as {"title": "…", "text": "…"}')
    fields = {name.strip().lower(): item for name, item in value.items() if item is not None}
    identity = fields.get("id", place)
    return Record(
        _document(fields),
        origin,
        identity if isinstance(identity, int) else str(identity),
        _labels(fields.get("labels", [])),
        _relevant(fields.get("relevant", True)),
    )


def _document(fields: dict[str, Any]) -> Document:
    address, title, body, html = (
        _string(fields, name) for name in ("url", "title", "text", "html")
    )
    url = urls.absolute(address)
    url = url and urls.clean(url)
    if html and not body.strip():
        page = workers.read(parse_html, html, url)
    else:
        page = Document("", text.body(body), url)
    document = replace(
        page,
        title=text.title(title) or page.title,
        published=parse_date(fields.get("published")) or page.published,
    )
    if is_blank(document):
        raise ReadError('it has no "title", "text" or "html"; to fetch a page, give its URL alone')
    return with_language(document)


def _string(fields: dict[str, Any], name: str) -> str:
    value = fields.get(name, "")
    if isinstance(value, dict | list):
        raise ReadError(f'its "{name}" must be a string')
    return str(value)


def _labels(value: object) -> tuple[str, ...]:
    labels = value if isinstance(value, list) else [value]
    if not all(isinstance(label, str | int) for label in labels):
        raise ReadError('its "labels" must be a list of subtopics, such as ["storage/flow"]')
    return tuple(map(str, labels))


def _relevant(value: object) -> bool:
    answer = _ANSWERS.get(str(value).strip().lower())
    if answer is None:
        raise ReadError('its "relevant" must be true or false')
    return answer
