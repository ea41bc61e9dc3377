"""Examples."""

from typing import Annotated

from fastapi import APIRouter, Form, UploadFile
from pydantic import BaseModel, Field

from crawler import text, urls
from crawler.documents import Document
from crawler.inputs.records import Record
from nightsift.errors import UsageError
from nightsift.examples import Change
from nightsift.importing import Import, add_to_topic, prepare
from nightsift.ratings import forget
from nightsift.subtopics import subtopic_paths
from nightsift.web.api.schemas import Page, Paging
from nightsift.web.sent import read_sent
from nightsift.web.site import Here, Id, Me, own_topic, part_of
from storage import examples
from storage.tables import Example

router = APIRouter(prefix="/topics/{topic_id}/examples", tags=["examples"])


class NewExample(BaseModel, extra="forbid"):
    """A title or a text, or else a `url` to fetch."""

    url: str = ""
    title: str = ""
    text: str = ""
    relevant: bool = True
    subtopics: list[str] = []


class ExampleView(BaseModel):
    id: int
    title: str
    url: str | None
    origin: str
    relevant: bool
    subtopics: list[str]


class Outcome(BaseModel):
    added: int
    updated: int
    known: int = Field(description="Undecided records, which are only noted.")
    feeds: int
    already_there: int
    skipped: list[str] = Field(description="Each with its place and its reason.")


@router.get("")
def list_examples(site: Here, me: Me, topic_id: Id, paging: Paging) -> Page[ExampleView]:
    """Newest first, rated documents among them."""
    with site.read() as session:
        topic = own_topic(session, me, topic_id)
        found = examples.page(session, topic.id, paging.offset, paging.to_read)
    return paging.page(list(map(_view, found)))


@router.post("")
def add_example(site: Here, me: Me, topic_id: Id, given: NewExample) -> Outcome:
    topic = site.topic_of(me, topic_id)
    url = urls.absolute(text.line(given.url))
    document = Document(text.title(given.title), text.body(given.text), url and urls.clean(url))
    if not document.title and not document.text:
        return _add(site, topic.id, read_sent(site, given.url, [], given.relevant, given.subtopics))
    paths = subtopic_paths(given.subtopics) if given.relevant else ()
    record = Record(document, document.url or "API", "The example", paths, given.relevant)
    return _add(site, topic.id, prepare(site.installation.settings, [([record], [])]))


@router.post("/files")
def upload_examples(
    site: Here,
    me: Me,
    topic_id: Id,
    files: list[UploadFile],
    relevant: Annotated[bool, Form()] = True,
    subtopics: Annotated[list[str] | None, Form()] = None,
) -> Outcome:
    """Files of any format that the command line reads."""
    topic = site.topic_of(me, topic_id)
    return _add(site, topic.id, read_sent(site, "", files, relevant, subtopics or []))


@router.delete("/{example_id}", status_code=204)
def delete_example(site: Here, me: Me, topic_id: Id, example_id: Id) -> None:
    with site.write() as session:
        topic = own_topic(session, me, topic_id)
        forget(session, topic, [part_of(session, topic, Example, example_id)], site.now)


def _add(site: Here, topic_id: int, given: Import) -> Outcome:
    if not given.records and not given.feeds:
        raise UsageError(str(next(iter(given.skipped), "Give a title, a text, a URL or a file.")))
    changes = add_to_topic(site.installation, topic_id, given)
    return Outcome(
        added=changes[Change.ADDED],
        updated=changes[Change.UPDATED],
        known=changes[Change.KNOWN],
        feeds=changes[Change.FOLLOWED],
        already_there=changes[Change.KEPT],
        skipped=list(map(str, given.skipped)),
    )


def _view(example: Example) -> ExampleView:
    document = example.document
    said = {name: getattr(example, name) for name in ("id", "origin", "relevant", "subtopics")}
    return ExampleView(title=document.title, url=document.url, **said)
