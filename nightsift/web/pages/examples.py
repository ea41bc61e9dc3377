"""A topic's examples."""

from typing import Annotated

from fastapi import APIRouter, File, Form, Query, Request, Response, UploadFile

from nightsift.errors import UsageError
from nightsift.examples import add_examples, forget
from nightsift.inputs import as_examples
from nightsift.reports import changes_in_words
from nightsift.subtopics import known_subtopics
from nightsift.web.replies import done, page
from nightsift.web.sent import read_sent
from nightsift.web.site import MAX_ID, Here, Id, Me, not_found, own_topic
from storage import examples
from storage.tables import Example

router = APIRouter(prefix="/topics/{topic_id}/examples")
_PAGE_SIZE = 50


@router.get("")
def listing(
    request: Request,
    site: Here,
    me: Me,
    topic_id: Id,
    start: Annotated[int, Query(ge=0, le=MAX_ID)] = 0,
) -> Response:
    return _page(request, site, me, topic_id, start, outcome="", skipped=[])


@router.post("")
def add(
    request: Request,
    site: Here,
    me: Me,
    topic_id: Id,
    links: Annotated[str, Form()] = "",
    files: Annotated[list[UploadFile] | None, File()] = None,
    relevant: Annotated[bool, Form()] = True,
    subtopic: Annotated[str, Form()] = "",
) -> Response:
    with site.read() as session:
        own_topic(session, me, topic_id)
    read = read_sent(site, links.split(), files or [])
    records, skipped = as_examples(read, irrelevant=not relevant, subtopics=[subtopic])
    if not records and not skipped:
        raise UsageError("Paste a link or choose a file.")
    with site.write() as session:
        changes = add_examples(session, own_topic(session, me, topic_id), records, site.now)
    site.wake()
    return _page(request, site, me, topic_id, 0, outcome=changes_in_words(changes), skipped=skipped)


@router.post("/{example_id}/delete")
def remove(request: Request, site: Here, me: Me, topic_id: Id, example_id: Id) -> Response:
    with site.write() as session:
        topic, example = own_topic(session, me, topic_id), session.get(Example, example_id)
        if example is None or example.topic_id != topic.id:
            raise not_found()
        forget(session, topic, [example], site.now)
    return done(request, f"/topics/{topic_id}/examples", "Removed.")


def _page(
    request: Request, site: Here, me: Me, topic_id: int, start: int, **told: object
) -> Response:
    with site.read() as session:
        topic = own_topic(session, me, topic_id)
        values = {
            "topic": topic,
            "examples": examples.page(session, topic.id, start, _PAGE_SIZE),
            "counts": [examples.count(session, topic.id, relevant=r) for r in (True, False)],
            "subtopics": known_subtopics(session, topic),
            "start": start,
            "size": _PAGE_SIZE,
        }
        return page(request, "examples.html", 200, **values, **told)
