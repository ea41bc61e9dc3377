"""Sharing a topic: its owner invites, and others accept, read and leave."""

from sqlalchemy.orm import Session

from nightsift.errors import UsageError
from nightsift.users import email_address
from storage import runs, subscriptions, topics
from storage.tables import Subscription, Topic, User

MAX_SUBSCRIBERS = 500


def invite(session: Session, topic: Topic, typed: str) -> str | None:
    """Returns the address if it had no invitation yet."""
    email, present = email_address(typed), subscriptions.to_topic(session, topic.id)
    if email == topic.user.email:
        raise UsageError("That is your own address; give a colleague's.")
    if any(one.email == email for one in present):
        return None
    if len(present) >= MAX_SUBSCRIBERS:
        raise UsageError(f"A topic takes {MAX_SUBSCRIBERS} subscribers; remove one first.")
    session.add(Subscription(topic_id=topic.id, email=email))
    return email


def accept(session: Session, invitation: Subscription, user: User) -> None:
    """The collection so far is theirs to read, but only what comes later is mailed."""
    if invitation.topic in readable(session, user):
        session.delete(invitation)
        return
    last = runs.last(session, invitation.topic_id)
    invitation.user_id, invitation.after_run_id = user.id, last.id if last else 0


def readable(session: Session, user: User) -> list[Topic]:
    """A user's own topics, then those that they subscribe to."""
    shared = [one.topic for one in subscriptions.of_user(session, user.id)]
    return [*topics.of_user(session, user.id), *shared]
