"""A topic's hits and rejects, to browse and search."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field
from sqlalchemy.orm import Session

from nightsift.activity import status
from nightsift.digest.entries import Entry, entries
from nightsift.hits import Filters, search_words, select
from nightsift.subtopics import branches, known_subtopics, subtopic_path
from nightsift.web.replies import done, page
from nightsift.web.site import MAX_ID, Here, Id, Me, not_found, readable_topic
from storage import collection, examples, readings, runs
from storage.tables import Topic, User

router = APIRouter(prefix="/topics/{topic_id}")
PAGE_SIZE = 25
ENOUGH_RATINGS = 10
_Day = Annotated[date | None, BeforeValidator(lambda typed: typed or None)]


class View(BaseModel):
    show: Literal["all", "unread", "starred", "rejected"] = "all"
    subtopic: Annotated[str, AfterValidator(subtopic_path)] | None = None
    q: str = ""
    site: str = ""
    since: _Day = None
    until: _Day = None
    order: Literal["newest", "best"] = "newest"
    page: int = Field(default=1, ge=1, le=MAX_ID // PAGE_SIZE)

    def link(self, **changes: object) -> str:
        changed = self.model_copy(update={"page": 1, **changes})
        return f"?{urlencode(changed.model_dump(exclude_defaults=True))}"

    def filters(self, reader: User) -> Filters:
        return Filters(
            rejected=self.show == "rejected",
            best_first=self.show == "rejected" or self.order == "best",
            subtopic=self.subtopic,
            search=self.q,
            site=self.site,
            since=self.since,
            until=self.until,
            unread_by=reader.id if self.show == "unread" else None,
            starred_by=reader.id if self.show == "starred" else None,
        )


@dataclass(frozen=True)
class Card:
    """A verdict as one reader sees it."""

    entry: Entry
    rating: bool | None
    read: bool
    starred: bool


def cards(
    session: Session, topic: Topic, reader: User, ids: Sequence[int], words: Sequence[str] = ()
) -> list[Card]:
    ratings, marks = examples.ratings(session, ids), readings.of_verdicts(session, reader.id, ids)
    return [
        Card(
            entry,
            ratings.get(entry.id),
            entry.id in marks and marks[entry.id].read,
            entry.id in marks and marks[entry.id].starred,
        )
        for entry in entries(session, topic, ids, words)
    ]


@router.get("")
def browse(
    request: Request, site: Here, me: Me, topic_id: Id, view: Annotated[View, Query()]
) -> Response:
    with site.read() as session:
        topic = readable_topic(session, me, topic_id)
        own = topic.user_id == me.id
        if view.show == "rejected" and not own:
            raise not_found()
        counts = collection.tree(session, topic.id)
        start = (view.page - 1) * PAGE_SIZE
        ids = select(session, topic.id, view.filters(me), start, PAGE_SIZE + 1, counts)
        wanted, unwanted = examples.counts(session, topic.id)
        return page(
            request,
            "collection.html",
            topic=topic,
            view=view,
            cards=cards(session, topic, me, ids[:PAGE_SIZE], search_words(view.q)),
            more=len(ids) > PAGE_SIZE,
            total=sum(count for _, count in counts),
            unsorted=sum(count for paths, count in counts if not paths),
            branches=branches(known_subtopics(session, topic), counts),
            status=status(session, topic) if own else None,
            run=runs.last(session, topic.id),
            wanted=wanted,
            taught=wanted + unwanted,
            enough=ENOUGH_RATINGS,
            feed=site.links.feed(me, topic.id, view.subtopic),
        )


@router.post("/read")
def mark_all_read(
    request: Request, site: Here, me: Me, topic_id: Id, view: Annotated[View, Query()]
) -> Response:
    """All that the view has, on any of its pages."""
    with site.write() as session:
        topic = readable_topic(session, me, topic_id)
        unread = replace(view.filters(me), rejected=False, unread_by=me.id)
        readings.mark(session, me.id, select(session, topic.id, unread, 0, None), read=True)
    return done(request, f"/topics/{topic_id}{view.link()}")
