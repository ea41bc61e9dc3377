"""JSON Lines, with a document to a line, and CSL-JSON."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from crawler import text
from crawler.documents import Document
from crawler.errors import ReadError
from crawler.inputs import columns
from crawler.inputs.columns import Role
from crawler.inputs.days import is_day_first, read_day
from crawler.inputs.links import address_in
from crawler.inputs.records import Record, Skipped, is_blank, within_limit
from crawler.inputs.references import described, reference
from crawler.read import workers
from crawler.read.html import parse_html
from crawler.read.language import with_language
from crawler.sources.replies import dig, each

_ANSWERS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_FAMILY = ("non-dropping-particle", "family")
_OPENING = re.compile(r'\s*(?:\[\s*)?\{\s*"')


def is_json(start: str) -> bool:
    return bool(_OPENING.match(start))


def read_json_lines(content: str, origin: str) -> Iterator[Record | Skipped]:
    values = within_limit(_objects(content))
    day_first = is_day_first(str(dig(value, "published")) for _, value in values)
    for place, value in values:
        try:
            yield _record(value, origin, f"{origin}, {place}", day_first)
        except ReadError as error:
            yield Skipped(f"{origin}, {place}", str(error))


def _objects(content: str) -> Iterator[tuple[str, object]]:
    """The file's values. People also save them as one array, or one object over many lines."""
    whole = parsed(content)
    # Zotero's API wraps its CSL-JSON.
    if isinstance(whole, dict) and isinstance(whole.get("items"), list):
        whole = whole["items"]
    if isinstance(whole, dict | list):
        for number, value in enumerate(whole if isinstance(whole, list) else [whole], 1):
            yield f"record {number}", value
        return
    # Not splitlines(): JSON strings may hold other line separators unescaped.
    for number, line in enumerate(content.split("\n"), 1):
        if line.strip():
            yield f"line {number}", parsed(line)


def parsed(value: str) -> object:
    """None if it is no JSON. A line that was cut from an array ends in a comma."""
    try:
        return json.loads(value.rstrip(", \t"), strict=False)
    except (ValueError, RecursionError):
        return None


def _record(value: object, origin: str, place: str, day_first: bool | None) -> Record:
    if not isinstance(value, dict):
        raise ReadError('it is not a JSON object; write each as {"title": "…", "text": "…"}')
    fields = {name.strip().lower(): item for name, item in value.items() if item is not None}
    identity = fields.get("id", place)
    return Record(
        _document(fields, day_first),
        origin,
        identity if isinstance(identity, int) else str(identity),
        _labels(fields.get("labels", fields.get("subtopics", []))),
        _relevant(fields.get("relevant", True)),
        place=place,
        decided="relevant" in fields,
    )


def _document(fields: dict[str, Any], day_first: bool | None) -> Document:
    """A record in our own terms is taken word for word; any other is a reference, as in CSL."""
    address, title, body, html = (
        _string(fields, name) for name in ("url", "title", "text", "html")
    )
    said = columns.fields(
        (name, _words(item))
        for name, value in fields.items()
        if columns.column(name)
        for item in (value if isinstance(value, list) else [value])
    )
    if html and not body.strip():
        page = workers.read(parse_html, html, address_in(address))
        if is_blank(page) and not title.strip():
            raise ReadError('its "html" holds no text')
        day = read_day(str(fields.get("published")), day_first) or page.published
        return with_language(replace(page, title=text.title(title) or page.title, published=day))
    if "text" in fields or (title and Role.TEXT not in said and "type" not in fields):
        return described(said, title, body, day_first)
    return reference(said, day_first)


def _words(value: object) -> str:
    """CSL spells names and dates as objects."""
    if not isinstance(value, dict):
        return "" if value is None else str(value)
    family = " ".join(filter(None, (str(value.get(part) or "") for part in _FAMILY)))
    name = ", ".join(filter(None, [family, str(value.get("given") or "")]))
    day = "-".join(map(str, each(dig(value, "date-parts", 0))))
    return name or day or str(value.get("literal") or value.get("raw") or value.get("name") or "")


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
