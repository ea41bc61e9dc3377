"""Hits and their ratings."""

from dataclasses import replace
from datetime import date
from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from nightsift import ratings
from nightsift.hits import Filters, Hit, as_hits, select
from nightsift.subtopics import subtopic_paths
from nightsift.web.api.schemas import Page, Paging
from nightsift.web.site import Here, Id, Me, own_topic, readable_topic, verdict_of
from storage import verdicts

router = APIRouter(prefix="/topics/{topic_id}/hits", tags=["hits"])


class Rating(BaseModel, extra="forbid"):
    relevant: bool
    subtopics: list[str] | None = Field(default=None, description="They replace the hit's own.")


@router.get("")
def list_hits(
    site: Here,
    me: Me,
    topic_id: Id,
    paging: Paging,
    rejected: bool = False,
    search: str = "",
    subtopic: str | None = None,
    from_site: str = "",
    since: date | None = None,
    until: date | None = None,
    order: Literal["newest", "best"] = "newest",
) -> Page[Hit]:
    """The collection or, for its owner, the rejects."""
    filters = Filters(rejected, order == "best", subtopic, search, from_site, since, until)
    with site.read() as session:
        topic = (own_topic if rejected else readable_topic)(session, me, topic_id)
        ids = select(session, topic.id, filters, paging.offset, paging.to_read)
        found = as_hits(session, verdicts.in_order(session, ids))
    # Reasons name the owner's examples and rules.
    return paging.page(found if topic.user_id == me.id else [replace(h, reasons=[]) for h in found])


@router.get("/{hit_id}/text")
def get_text(site: Here, me: Me, topic_id: Id, hit_id: Id) -> dict[Literal["title", "text"], str]:
    with site.read() as session:
        document = verdict_of(session, readable_topic(session, me, topic_id), me, hit_id).document
    return {"title": document.title, "text": document.text}


@router.put("/{hit_id}/rating")
def rate(site: Here, me: Me, topic_id: Id, hit_id: Id, given: Rating) -> Hit:
    paths = None if given.subtopics is None else subtopic_paths(given.subtopics)
    with site.write() as session:
        topic = own_topic(session, me, topic_id)
        verdict = verdict_of(session, topic, me, hit_id)
        ratings.rate(session, topic, verdict, given.relevant, paths, site.now)
        return as_hits(session, [verdict])[0]


@router.delete("/{hit_id}/rating")
def undo_rating(site: Here, me: Me, topic_id: Id, hit_id: Id) -> Hit:
    with site.write() as session:
        topic = own_topic(session, me, topic_id)
        verdict = verdict_of(session, topic, me, hit_id)
        ratings.undo(session, topic, verdict, site.now)
        return as_hits(session, [verdict])[0]
