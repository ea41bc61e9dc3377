"""A topic's hits as a file."""

import re
from collections.abc import Iterator
from dataclasses import replace

from crawler.outputs.formats import Format
from crawler.outputs.hit import Hit
from crawler.outputs.write import write
from nightsift.documents import from_row
from nightsift.exports.topic_file import write_topic
from nightsift.hits import Filters, as_hits, select
from storage import verdicts
from storage.database import Database, chunks
from storage.tables import Topic


def export(
    database: Database, topic: Topic, form: Format | None, filters: Filters
) -> Iterator[str]:
    """In pieces. With no format, it is the topic's own file."""
    if form is None:
        with database.read() as session:
            return iter([write_topic(session, topic)])
    return write(form, topic.name, _hits(database, topic.id, filters))


def file_name(topic: Topic, form: Format | None) -> str:
    stem = re.sub(r"\W+", "-", topic.name).strip("-")[:50] or "topic"
    return stem + (form.suffix if form else ".topic.json")


def _hits(database: Database, topic_id: int, filters: Filters) -> Iterator[Hit]:
    """No transaction stays open while a slow reader takes its time."""
    with database.read() as session:
        ids = select(session, topic_id, filters, 0, None)
    for chunk in chunks(ids):
        with database.read() as session:
            found = verdicts.in_order(session, chunk)
            pages = [from_row(verdict.document) for verdict in found]
            shown = as_hits(session, found)
        for page, hit in zip(pages, shown, strict=True):
            document = replace(page, url=hit.url, published=hit.published)
            yield Hit(document, tuple(hit.subtopics), hit.score, tuple(hit.also_at))
