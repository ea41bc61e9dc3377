"""Plain text and Markdown as a document."""

import re

from w3lib.encoding import html_to_unicode

from crawler import text
from crawler.dates import parse_date
from crawler.documents import MAX_TEXT_CHARS, Document

_FRONT_MATTER = re.compile(r"---\n(.*?)\n---\n", re.DOTALL)
_FIELD = re.compile(r"^(title|date): ?[\"']?(.*?)[\"']?$", re.MULTILINE)
_LINK = re.compile(r"!?\[([^\[\]\n]*)\]\([^()\s]*\)")
_MARKS = re.compile(r"^(?:#{1,6} |> ?|[=-]{3,}$|```.*)|\*\*", re.MULTILINE)
_MAX_HEADLINE_CHARS = 150


def decode_plain(data: bytes, url: str, content_type: str) -> Document:
    return read_plain(html_to_unicode(content_type, data)[1], url)


def read_plain(content: str, url: str | None = None) -> Document:
    """The title is the front matter's, else the first line if that is short and more follows."""
    body = text.body(content[: 2 * MAX_TEXT_CHARS])
    fields: dict[str, str] = {}
    if front := _FRONT_MATTER.match(body):
        fields, body = dict(_FIELD.findall(front[1])), body[front.end() :]
    body = text.body(_MARKS.sub("", _LINK.sub(r"\1", body)))
    title = text.title(fields.get("title", ""))
    first, _, rest = body.partition("\n")
    if not title and rest and len(first) <= _MAX_HEADLINE_CHARS:
        title, body = first, rest
    return Document(title, body, url, parse_date(fields.get("date")))
