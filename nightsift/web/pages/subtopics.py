"""Adding, renaming, moving, merging and removing subtopics."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from nightsift.subtopics import add_subtopic, move_subtopic, remove_subtopic
from nightsift.web.replies import done
from nightsift.web.site import Here, Id, Me, own_topic

router = APIRouter(prefix="/topics/{topic_id}/subtopics")
_Text = Annotated[str, Form()]


@router.post("")
def add(request: Request, site: Here, me: Me, topic_id: Id, path: _Text) -> Response:
    with site.write() as session:
        added = add_subtopic(session, own_topic(session, me, topic_id), path)
    notice = f"Added {added}. Move a hit into it, and others like it will follow."
    return done(request, f"/topics/{topic_id}/settings#subtopics", notice)


@router.post("/move")
def move(request: Request, site: Here, me: Me, topic_id: Id, old: _Text, path: _Text) -> Response:
    with site.write() as session:
        new = move_subtopic(session, own_topic(session, me, topic_id), old, path, site.now)
    return done(request, f"/topics/{topic_id}/settings#subtopics", f"{old} is now {new}.")


@router.post("/delete")
def remove(request: Request, site: Here, me: Me, topic_id: Id, old: _Text) -> Response:
    with site.write() as session:
        remove_subtopic(session, own_topic(session, me, topic_id), old, site.now)
    return done(request, f"/topics/{topic_id}/settings#subtopics", f"Removed {old}. Its hits stay.")
