"""A topic's examples."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, File, Form, Query, Request, Response, UploadFile

from crawler.inputs.records import Skipped
from nightsift.errors import UsageError
from nightsift.importing import add_to_topic
from nightsift.ratings import forget
from nightsift.subtopics import known_subtopics
from nightsift.web.replies import done, page
from nightsift.web.sent import read_sent
from nightsift.web.site import MAX_ID, Here, Id, Me, own_topic, part_of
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
    return examples_page(request, site, me, topic_id, start)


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
    only_matching: Annotated[bool, Form()] = False,
) -> Response:
    topic = site.topic_of(me, topic_id)
    given = read_sent(site, links, files or [], relevant, [subtopic])
    if not (given.records or given.feeds or given.skipped):
        raise UsageError("Paste a link or choose a file.")
    if only_matching:
        given = given.only_known(given.fitting_none(topic.queries))
    told = given.report(add_to_topic(site.installation, topic_id, given))
    site.wake()
    return examples_page(request, site, me, topic_id, 0, told, given.skipped)


@router.post("/{example_id}/delete")
def remove(request: Request, site: Here, me: Me, topic_id: Id, example_id: Id) -> Response:
    with site.write() as session:
        topic = own_topic(session, me, topic_id)
        forget(session, topic, [part_of(session, topic, Example, example_id)], site.now)
    return done(request, f"/topics/{topic_id}/examples", "Removed.")


def examples_page(
    request: Request,
    site: Here,
    me: Me,
    topic_id: int,
    start: int,
    told: Sequence[str] = (),
    skipped: Sequence[Skipped] = (),
) -> Response:
    with site.read() as session:
        topic = own_topic(session, me, topic_id)
        response = page(
            request,
            "examples.html",
            topic=topic,
            examples=examples.page(session, topic.id, start, _PAGE_SIZE),
            counts=examples.counts(session, topic.id),
            subtopics=known_subtopics(session, topic),
            start=start,
            size=_PAGE_SIZE,
            told=told,
            skipped=skipped,
        )
    response.headers["Content-Location"] = f"{site.address.path}/topics/{topic_id}/examples"
    return response
