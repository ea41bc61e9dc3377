"""Topics."""

from dataclasses import replace
from datetime import datetime

from fastapi import APIRouter
from pydantic import BaseModel, Field

from classifier.texts import Feature, Method, Strictness
from nightsift import topics
from nightsift.definitions import Definition, checked, definition_of
from nightsift.registration import register
from nightsift.rules import Rule
from nightsift.sources import available_sources
from nightsift.subscriptions import readable
from nightsift.web.api.schemas import Page, Paging
from nightsift.web.site import Here, Id, Me, own_topic, readable_topic
from scheduler import NIGHTLY
from storage import topics as stored_topics
from storage.tables import Topic, User

router = APIRouter(prefix="/topics", tags=["topics"])


class NewTopic(BaseModel, extra="forbid"):
    name: str = Field(examples=["batteries"])
    queries: list[str] = Field(default=[], examples=[['"flow battery"']])
    sources: list[str] = Field(default=[], description="With no feeds either: papers and web.")
    feeds: list[str] = []
    languages: list[str] = []
    schedule: str = NIGHTLY
    strictness: Strictness = Strictness.BALANCED
    rules: dict[Rule, list[str]] = {}
    watch_all: bool = Field(default=False, description="Report updates to unstarred hits too.")


class TopicChange(BaseModel, extra="forbid"):
    """What is left out stays as it is."""

    name: str | None = None
    queries: list[str] | None = None
    sources: list[str] | None = None
    feeds: list[str] | None = None
    languages: list[str] | None = None
    schedule: str | None = None
    strictness: Strictness | None = None
    rules: dict[Rule, list[str]] | None = None
    watch_all: bool | None = None
    paused: bool | None = None


class TopicView(NewTopic):
    """A subscriber is not shown the feeds, whose addresses may be private, or the rules."""

    id: int
    owner: str
    method: Method
    features: list[Feature]
    paused: bool
    next_run: datetime | None


@router.get("")
def list_topics(site: Here, me: Me, paging: Paging) -> Page[TopicView]:
    """Your own topics, then those that you subscribe to."""
    with site.read() as session:
        found = readable(session, me)[paging.offset :][: paging.to_read]
    return paging.page([_view(topic, me) for topic in found])


@router.post("", status_code=201)
def add_topic(site: Here, me: Me, given: NewTopic) -> TopicView:
    return _view(register(site.installation, Definition(**dict(given)), me.email).topic, me)


@router.get("/{topic_id}")
def get_topic(site: Here, me: Me, topic_id: Id) -> TopicView:
    with site.read() as session:
        return _view(readable_topic(session, me, topic_id), me)


@router.patch("/{topic_id}")
def change_topic(site: Here, me: Me, topic_id: Id, given: TopicChange) -> TopicView:
    with site.write() as session:
        topic = own_topic(session, me, topic_id)
        changes = given.model_dump(exclude_none=True, exclude={"paused"})
        available = [*available_sources(site.installation.settings), *topic.sources]
        definition = checked(replace(definition_of(topic), **changes), available)
        topics.redefine(session, topic, definition, site.now)
        if given.paused:
            topics.pause(topic)
        elif given.paused is False:
            topics.resume(topic, site.now)
    return _view(topic, me)


@router.delete("/{topic_id}", status_code=204)
def delete_topic(site: Here, me: Me, topic_id: Id) -> None:
    """With its examples and its collection."""
    with site.write() as session:
        stored_topics.remove(session, own_topic(session, me, topic_id).id)


def _view(topic: Topic, reader: User) -> TopicView:
    hidden: dict[str, object] = {} if topic.user_id == reader.id else {"feeds": [], "rules": {}}
    state = {"owner": topic.user.email, "paused": topic.due_at is None, "next_run": topic.due_at}
    defined = vars(definition_of(topic))
    return TopicView.model_validate({"id": topic.id, **defined, **state, **hidden})
