"""A topic's definition, examples and ratings as one JSON file, for another installation."""

from dataclasses import replace
from datetime import date
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, ValidationError
from sqlalchemy.orm import Session

from crawler import text, urls
from crawler.documents import Document
from crawler.inputs.records import Record
from nightsift.definitions import Definition, checked, definition_of
from nightsift.documents import from_row
from nightsift.errors import UsageError
from nightsift.examples import add_examples
from nightsift.installation import Installation
from nightsift.sources import SET_UP_LATER, available_sources
from nightsift.subtopics import subtopic_paths
from nightsift.topics import add_topic
from nightsift.users import owner_for_new_topic
from storage import examples, verdicts
from storage.tables import Topic

_Line = Annotated[str, AfterValidator(text.line)]
_Body = Annotated[str, AfterValidator(text.body)]
_Address = Annotated[str, AfterValidator(lambda url: urls.absolute(text.line(url)))]


class _Entry(BaseModel):
    title: Annotated[str, AfterValidator(text.title)] = ""
    text: _Body = ""
    emphasis: _Line = ""
    url: _Address | None = None
    published: date | None = None
    year: int | None = Field(default=None, ge=0, le=9999)
    authors: tuple[_Line, ...] = ()
    language: _Line | None = None
    identifiers: tuple[Annotated[_Line, Field(pattern=r"^(doi|arxiv|pmid):")], ...] = ()
    links: tuple[_Line, ...] = ()
    relevant: bool | None
    """None for a record that is only known."""
    subtopics: tuple[str, ...] = ()
    rated: bool = False
    origin: _Line = ""


class _File(BaseModel):
    nightsift: Literal["topic"]
    version: Literal[1]
    definition: Definition
    subtopics: tuple[str, ...] = ()
    examples: list[_Entry]


def write_topic(session: Session, topic: Topic) -> str:
    said = ("relevant", "subtopics", "rated", "origin")
    entries = [
        vars(from_row(one.document)) | {name: getattr(one, name) for name in said}
        for one in examples.of_topic(session, topic.id)
    ]
    entries += [
        vars(from_row(row)) | {"relevant": None} for row in verdicts.known(session, topic.id)
    ]
    content = {"nightsift": "topic", "version": 1, "definition": definition_of(topic)}
    file = _File.model_validate(content | {"subtopics": topic.subtopics, "examples": entries})
    return file.model_dump_json(indent=1) + "\n"


def restore_topic(
    installation: Installation, data: bytes, email: str | None, name: str | None
) -> Topic:
    """Whole or not at all. A source that is not set up here stays, and each run reports it."""
    try:
        file = _File.model_validate_json(data.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        problem = error.errors()[0]
        if not (place := ".".join(map(str, problem["loc"]))):
            raise UsageError(
                "It is not a topic file, as a topic's export makes; "
                "give references and other documents to a topic as examples."
            ) from None
        remedy = "upgrade Nightsift" if place == "version" else "make one with `--format topic`"
        raise UsageError(f"It is not a topic file ({place}: {problem['msg']}); {remedy}.") from None
    definition = replace(file.definition, name=name or file.definition.name)
    definition = checked(definition, [*available_sources(installation.settings), *SET_UP_LATER])
    records = [_record(place, entry) for place, entry in enumerate(file.examples)]
    rated = {place for place, entry in enumerate(file.examples) if entry.rated}
    with installation.database.write() as session:
        now = installation.clock()
        topic = add_topic(session, owner_for_new_topic(session, email), definition, now)
        topic.subtopics = list(subtopic_paths(file.subtopics))
        add_examples(session, topic, records, now, rated=rated)
    return topic


def _record(place: int, entry: _Entry) -> Record:
    document = Document(**entry.model_dump(exclude={"relevant", "subtopics", "rated", "origin"}))
    return Record(document, entry.origin, place, subtopic_paths(entry.subtopics), entry.relevant)
