"""A document, and what it must match, in each package's terms."""

from dataclasses import fields
from datetime import datetime

from classifier.texts import MAX_CHARS, Text
from crawler import documents, text, urls
from crawler.matching import Content
from crawler.query import AnyOf, Query, parse
from storage.tables import Document, Topic

_LISTS = ("authors", "identifiers", "links")


def to_row(
    document: documents.Document,
    now: datetime,
    *,
    topic_id: int | None = None,
    shared_key: str | None = None,
    unread: str | None = None,
) -> Document:
    return Document(
        topic_id=topic_id,
        shared_key=shared_key,
        url=document.url,
        site=document.url and urls.site(document.url),
        canonical=document.canonical,
        title=document.title,
        text=document.text,
        spaced=text.segmented(f"{document.title} {document.text}"),
        emphasis=document.emphasis,
        published=document.published,
        year=document.year,
        authors=list(document.authors),
        language=document.language,
        identifiers=list(document.identifiers),
        links=list(document.links),
        feed=document.feed,
        unread=unread,
        stored_at=now,
    )


def from_row(row: Document) -> documents.Document:
    names = [field.name for field in fields(documents.Document) if field.name != "wall"]
    values = {name: getattr(row, name) for name in names}
    values |= {name: tuple(values[name]) for name in _LISTS}
    return documents.Document(**values)


def to_text(document: Document) -> Text:
    return Text(
        document.title,
        document.text[:MAX_CHARS],
        document.emphasis,
        id=document.id or 0,
        url=document.url,
        links=tuple(document.links),
        language=document.language,
    )


def to_content(document: Document | documents.Document) -> Content:
    return Content(f"{document.title}\n{document.text}", document.url, document.language)


def any_query(topic: Topic) -> Query | None:
    """What a document must match where no source has matched it; None takes everything."""
    return AnyOf(tuple(map(parse, topic.queries))) if topic.queries else None
