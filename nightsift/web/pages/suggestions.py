"""Asking for suggestions, and accepting or dismissing one."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from nightsift import suggestions
from nightsift.web.rates import Rate
from nightsift.web.replies import done
from nightsift.web.site import Here, Id, Me, own_topic, part_of
from storage.tables import Suggestion

router = APIRouter(prefix="/topics/{topic_id}/suggestions")


@router.post("")
def ask(request: Request, site: Here, me: Me, topic_id: Id) -> Response:
    with site.write() as session:
        own_topic(session, me, topic_id).suggested_at = None
        site.rates.count(Rate.RUN, me.id)
    site.wake()
    return done(request, f"/topics/{topic_id}/settings#suggestions")


@router.post("/{suggestion_id}")
def answer(
    request: Request,
    site: Here,
    me: Me,
    topic_id: Id,
    suggestion_id: Id,
    accept: Annotated[bool, Form()] = True,
) -> Response:
    with site.write() as session:
        topic = own_topic(session, me, topic_id)
        found = part_of(session, topic, Suggestion, suggestion_id)
        if accept:
            notice = suggestions.accept(session, topic, found, site.now)
        else:
            notice = "It will not be suggested again."
            suggestions.dismiss(session, found)
    return done(request, f"/topics/{topic_id}/settings#suggestions", notice)
