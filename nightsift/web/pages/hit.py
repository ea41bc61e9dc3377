"""One hit or reject: its saved text, and what a reader does with it."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response

from nightsift import ratings
from nightsift.subtopics import branches, known_subtopics, subtopic_paths
from nightsift.web.pages.collection import cards
from nightsift.web.replies import done, is_scripted, page
from nightsift.web.site import Here, Id, Me, own_topic, readable_topic, verdict_of
from storage import readings

router = APIRouter(prefix="/topics/{topic_id}/hits/{verdict_id}")
_MARKS = {
    "read": {"read": True},
    "unread": {"read": False},
    "star": {"starred": True},
    "unstar": {"starred": False},
}
_Action = Literal["yes", "no", "move", "undo", "read", "unread", "star", "unstar"]


@router.get("")
def saved_text(request: Request, site: Here, me: Me, topic_id: Id, verdict_id: Id) -> Response:
    return _show(request, site, me, topic_id, verdict_id, "saved_text.html")


@router.post("")
def act(
    request: Request,
    site: Here,
    me: Me,
    topic_id: Id,
    verdict_id: Id,
    do: Annotated[_Action, Form()],
    subtopic: Annotated[str, Form()] = "",
) -> Response:
    with site.write() as session:
        topic = (readable_topic if do in _MARKS else own_topic)(session, me, topic_id)
        verdict = verdict_of(session, topic, me, verdict_id)
        readings.mark(session, me.id, [verdict_id], **_MARKS.get(do, {"read": True}))
        if do == "undo":
            ratings.undo(session, topic, verdict, site.now)
        elif do not in _MARKS:
            paths = subtopic_paths([subtopic]) if do == "move" else None
            ratings.rate(session, topic, verdict, do != "no", paths, site.now)
    if is_scripted(request):
        return _show(request, site, me, topic_id, verdict_id, "one_card.html")
    return done(request, f"/topics/{topic_id}#hit-{verdict_id}")


def _show(request: Request, site: Here, me: Me, topic_id: int, key: int, template: str) -> Response:
    with site.read() as session:
        topic = readable_topic(session, me, topic_id)
        document = verdict_of(session, topic, me, key).document
        [card] = cards(session, topic, me, [key])
        tree = branches(known_subtopics(session, topic), [])
        return page(request, template, topic=topic, card=card, branches=tree, document=document)
