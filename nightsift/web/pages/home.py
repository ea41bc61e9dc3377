"""The front page: a user's topics and invitations."""

from fastapi import APIRouter, Request, Response

from nightsift.subscriptions import readable
from nightsift.web.replies import done, page
from nightsift.web.site import Here, Me
from storage import collection, runs, subscriptions
from storage.collection import Selection

router = APIRouter()
_MOST_COUNTED = 100


@router.get("/")
def home(request: Request, site: Here, me: Me) -> Response:
    with site.read() as session:
        invitations = subscriptions.invitations(session, me.email)
        unread = Selection(unread_by=me.id)
        rows = [
            {
                "topic": topic,
                "unread": len(collection.select_ids(session, topic.id, unread, 0, _MOST_COUNTED)),
                "run": runs.last(session, topic.id),
            }
            for topic in readable(session, me)
        ]
    if not rows and not invitations:
        return done(request, "/topics/new")
    return page(request, "home.html", rows=rows, invitations=invitations, most=_MOST_COUNTED)
