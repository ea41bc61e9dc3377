"""Why a page was or was not mailed."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from nightsift.web.replies import done, page
from nightsift.web.site import Here, Id, Me, own_topic
from nightsift.why import teach, why

router = APIRouter(prefix="/topics/{topic_id}/why")


@router.post("")
def ask(
    request: Request, site: Here, me: Me, topic_id: Id, url: Annotated[str, Form()]
) -> Response:
    """A POST, since it may fetch the page."""
    with site.read() as session:
        topic = own_topic(session, me, topic_id)
    return page(request, "why.html", topic=topic, answer=why(site.installation, topic, url))


@router.post("/example")
def make_example(
    request: Request,
    site: Here,
    me: Me,
    topic_id: Id,
    url: Annotated[str, Form()],
    relevant: Annotated[bool, Form()],
) -> Response:
    with site.read() as session:
        topic = own_topic(session, me, topic_id)
    teach(site.installation, topic, url, relevant)
    return done(request, f"/topics/{topic_id}/examples", "It is now an example.")
