"""Why a page was or was not mailed."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from nightsift.web.replies import done, page
from nightsift.web.site import Here, Id, Me
from nightsift.why import teach, why

router = APIRouter(prefix="/topics/{topic_id}/why")


@router.post("")
def ask(
    request: Request, site: Here, me: Me, topic_id: Id, url: Annotated[str, Form()]
) -> Response:
    """A POST, since it may fetch the page."""
    topic = site.topic_of(me, topic_id)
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
    topic = site.topic_of(me, topic_id)
    teach(site.installation, topic, url, relevant)
    return done(request, f"/topics/{topic_id}/examples", "It is now an example.")
