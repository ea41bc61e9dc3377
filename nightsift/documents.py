"""A document, and what it must match, in each package's terms."""

from datetime import datetime

from classifier.texts import Text
from crawler import documents, text, urls
from crawler.matching import Content
from crawler.query import AnyOf, Query, parse
from storage.tables import Document, Topic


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


def to_text(document: Document) -> Text:
    return Text(document.title, document.text, document.emphasis, document.id)


def to_content(document: Document) -> Content:
    return Content(f"{document.title}\n{document.text}", document.url, document.language)


def any_query(topic: Topic) -> Query | None:
    """What a document must match where no source has matched it; None takes everything."""
    return AnyOf(tuple(map(parse, topic.queries))) if topic.queries else None
