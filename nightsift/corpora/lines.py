"""A corpus in JSON Lines. Unlike an input, it says how to divide it, and keeps its blank pages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from classifier.texts import Text
from crawler import text, urls
from crawler.errors import ReadError
from crawler.inputs.json_lines import parsed
from crawler.inputs.records import Skipped
from crawler.read import workers
from crawler.read.html import parse_html
from nightsift.subtopics import subtopic_paths

_TESTED = {
    **dict.fromkeys(("test", "testing"), True),
    **dict.fromkeys(("train", "training", "dev", "val", "valid", "validation"), False),
}


@dataclass(frozen=True)
class Entry:
    text: Text
    labels: tuple[str, ...]
    relevant: bool = True
    tested: bool | None = None
    group: str = ""


def read_lines(content: str, origin: str) -> Iterator[Entry | Skipped]:
    """People also save the lines as one array."""
    whole = parsed(content)
    lines = enumerate(re.split(r"\r\n?|\n", content), 1)
    values = (
        ((f"record {number}", value) for number, value in enumerate(whole, 1))
        if isinstance(whole, list)
        else ((f"line {number}", parsed(line)) for number, line in lines if line.strip())
    )
    for place, value in values:
        try:
            yield _entry(value)
        except ReadError as error:
            yield Skipped(f"{origin}, {place}", str(error))


def _entry(value: object) -> Entry:
    if not isinstance(value, dict):
        raise ReadError("it is not a JSON object")
    fields = {name.lower(): item for name, item in value.items() if item is not None}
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
