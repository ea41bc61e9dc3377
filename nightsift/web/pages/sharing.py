"""Inviting subscribers, and accepting or leaving."""

import logging
from typing import Annotated

from fastapi import APIRouter, BackgroundTasks, Form, Request, Response
from sqlalchemy.orm import Session

from nightsift.errors import SendError
from nightsift.notices import notify
from nightsift.subscriptions import accept, invite
from nightsift.web.rates import Rate
from nightsift.web.replies import done
from nightsift.web.site import Here, Id, Me, Site, not_found, own_topic, part_of
from storage import subscriptions, users
from storage.tables import Subscription, Topic, User

router = APIRouter(prefix="/topics/{topic_id}")
_log = logging.getLogger(__name__)


@router.post("/subscribers")
def add(
    request: Request,
    site: Here,
    me: Me,
    later: BackgroundTasks,
    topic_id: Id,
    email: Annotated[str, Form()],
) -> Response:
    with site.write() as session:
        topic = own_topic(session, me, topic_id)
        site.rates.count(Rate.INVITE, me.id)
        if invited := invite(session, topic, email):
            later.add_task(_tell, site, topic, invited)
    notice = "Invited. If they have an account here, they will find the invitation in it."
    return done(request, f"/topics/{topic_id}/settings#subscribers", notice)


@router.post("/subscribers/{subscription_id}/delete")
def remove(request: Request, site: Here, me: Me, topic_id: Id, subscription_id: Id) -> Response:
    with site.write() as session:
        found = part_of(session, own_topic(session, me, topic_id), Subscription, subscription_id)
        session.delete(found)
    return done(request, f"/topics/{topic_id}/settings#subscribers", f"Removed {found.email}.")


@router.post("/join")
def join(request: Request, site: Here, me: Me, topic_id: Id) -> Response:
    with site.write() as session:
        for invitation in _mine(session, me, topic_id):
            if invitation.user_id is None:
                accept(session, invitation, me)
    return done(request, f"/topics/{topic_id}", "Its new hits will be in your digest.")


@router.post("/leave")
def leave(request: Request, site: Here, me: Me, topic_id: Id) -> Response:
    with site.write() as session:
        for subscription in _mine(session, me, topic_id):
            session.delete(subscription)
    return done(request, "/", "You don't subscribe to that topic.")


def _mine(session: Session, me: User, topic_id: int) -> list[Subscription]:
    found = [*subscriptions.of_user(session, me.id), *subscriptions.invitations(session, me.email)]
    if mine := [one for one in found if one.topic_id == topic_id]:
        return mine
    raise not_found()


def _tell(site: Site, topic: Topic, email: str) -> None:
    """Only users are mailed, so the form can't be used to write to strangers."""
    settings = site.installation.settings
    with site.read() as session:
        if not settings.smtp_url or not users.by_email(session, email):
            return
    text = (
        f"{topic.user.email} invites you to follow the topic “{topic.name}” in Nightsift.\n\n"
        f"Accept or decline at {site.links.base}/\n"
    )
    try:
        notify(settings, email, f"An invitation from {topic.user.email}", text, site.now)
    except SendError as error:
        _log.error("No invitation was sent to %s: %s.", email, error)
