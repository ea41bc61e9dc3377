"""Runs."""

from datetime import datetime

from fastapi import APIRouter
from pydantic import BaseModel, Field

from nightsift.activity import Status, status
from nightsift.topics import request_run
from nightsift.web.api.schemas import Page, Paging
from nightsift.web.rates import Rate
from nightsift.web.site import Here, Id, Me, own_topic
from storage import runs
from storage.tables import Health

router = APIRouter(prefix="/topics/{topic_id}/runs", tags=["runs"])


class RunView(BaseModel, from_attributes=True):
    id: int
    started_at: datetime
    finished_at: datetime
    found: int
    new: int
    unread: int
    duplicates: int
    relevant: int
    errors: list[str]
    notes: list[str]
    health: dict[str, Health] = Field(description="For each source and feed.")


@router.get("")
def list_runs(site: Here, me: Me, topic_id: Id, paging: Paging) -> Page[RunView]:
    """The finished ones, newest first."""
    with site.read() as session:
        topic = own_topic(session, me, topic_id)
        found = runs.latest(session, topic.id, paging.to_read, paging.offset)
    return paging.page(list(map(RunView.model_validate, found)))


@router.post("", status_code=202)
def start_run(site: Here, me: Me, topic_id: Id) -> Status | None:
    """Run the topic now, in the background. Its hits wait for the next digest."""
    with site.write() as session:
        request_run(own_topic(session, me, topic_id), site.now)
        site.rates.count(Rate.RUN, me.id)
    site.wake()
    return current_run(site, me, topic_id)


@router.get("/current")
def current_run(site: Here, me: Me, topic_id: Id) -> Status | None:
    """What is being done for the topic; null once there is nothing."""
    with site.read() as session:
        return status(session, own_topic(session, me, topic_id))
