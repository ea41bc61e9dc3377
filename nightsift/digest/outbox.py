"""Digests are stored first and sent afterwards, so that a mail server's outage loses nothing."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

from sqlalchemy.orm import Session, undefer

from nightsift.digest.compose import Section
from nightsift.digest.render import write_digest
from nightsift.digest.save import save
from nightsift.digest.smtp import send
from nightsift.digest.timing import next_digest
from nightsift.errors import MailServerError, RefusedMailError, SendError
from nightsift.installation import Installation
from nightsift.leases import topic_lease
from nightsift.links import load_links
from nightsift.run.progress import Progress
from nightsift.settings import Settings
from nightsift.subscriptions import readable
from storage import expiry, leases, outbox, readings, runs, topics, users, verdicts
from storage.errors import StorageError
from storage.tables import Mail, Suggestion, Topic, User

RETRY_AFTER = timedelta(minutes=15)
_TRIES = 60
MAILS_KEPT = timedelta(days=365)
# How long a digest waits for its reader's other topics.
LONGEST_WAIT = timedelta(hours=6)


@dataclass(frozen=True)
class Sending:
    email: str
    path: Path | None = None
    """Where the digest was saved, if there is no mail server."""
    error: str | None = None
    refused: bool = False


def has_work(session: Session, now: datetime) -> bool:
    return bool(_due(session, now, patient=True) or outbox.waiting(session, now - RETRY_AFTER))


def queue_due(installation: Installation, *, patient: bool) -> None:
    """A `patient` digest waits for the runs of its reader's topics that are under way or due."""
    with installation.database.read() as session:
        due = _due(session, installation.clock(), patient=patient)
    for user in due:
        queue_digest(installation, user)


def queue_digest(installation: Installation, user: User) -> bool:
    """Store the user's digest, if there is one, together with the fact that its hits are told."""
    database, now = installation.database, installation.clock()
    links, sender = load_links(installation), installation.settings.sender
    with database.read() as session:
        written = write_digest(session, user, links, sender, now)
    with database.write() as session:
        if (current := session.get(User, user.id, with_for_update=True)) is None:
            return False
        current.digest_due_at = next_digest(current, now)
        if written is None:
            return False
        digest, mail = written
        if all(_record(session, user, section, now) for section in digest.sections):
            expiry.drop_old_mails(session, user.id, now - MAILS_KEPT)
            session.add(mail)
            return True
        session.rollback()
    # Some hit was rated, or its topic removed, while the mail was being written.
    return queue_digest(installation, user)


def _due(session: Session, now: datetime, *, patient: bool) -> list[User]:
    def is_running(topic: Topic) -> bool:
        return topic_lease(topic.id) in busy or bool(topic.due_at and topic.due_at <= now)

    busy = leases.taken(session)
    return [
        user
        for user in users.with_digest_due(session, now)
        if not patient
        or (user.digest_due_at or now) <= now - LONGEST_WAIT
        or not any(map(is_running, readable(session, user)))
    ]


def _record(session: Session, user: User, section: Section, now: datetime) -> bool:
    """Whether the section's verdicts still stood as it has them."""
    readings.clear_news(session, user.id, [entry.id for entry in section.updates])
    if not section.own:
        told = [*section.listed, *section.counted]
        if len(verdicts.by_ids(session, told, lock=True, whole=False)) < len(told):
            return False
        readings.mark(session, user.id, told, told=True)
        return True
    runs.mark_reported(session, section.topic.id, section.last_run_id)
    topics.set_alarmed(session, section.topic.id, sorted(section.alarms.standing))
    for suggestion in section.suggestions:
        if offered := session.get(Suggestion, suggestion.id):
            offered.told = True
    if section.shown:
        topics.mark_told(session, section.topic.id, now)
    deliveries = section.deliveries.items()
    return all(verdicts.set_delivery(session, ids, how, now) == len(ids) for how, ids in deliveries)


def send_waiting(installation: Installation, progress: Progress, *, patient: bool) -> list[Sending]:
    """A `patient` sender leaves alone the mails that failed a moment ago."""
    database, now = installation.database, installation.clock()
    with database.read() as session:
        waiting = outbox.waiting(session, now - RETRY_AFTER if patient else None)
    sendings: list[Sending] = []
    outage: str | None = None
    for mail_id in waiting:
        progress("Sending", len(sendings), len(waiting))
        with database.read() as session:
            mail = session.get(Mail, mail_id, options=[undefer(Mail.message)])
        # While this process slept, another may have taken over.
        if mail is None or mail.sent_at or mail.refused:
            continue
        sending = Sending(mail.user.email, error=outage)
        try:
            if outage is None:
                sending = replace(sending, path=_deliver(mail, installation.settings))
        except SendError as error:
            refused = isinstance(error, RefusedMailError)
            sending = replace(sending, error=str(error), refused=refused)
            outage = str(error) if isinstance(error, MailServerError) else None
        _record_attempt(installation, mail_id, sending, count() if patient else range(_TRIES))
        sendings.append(sending)
    return sendings


def _record_attempt(
    installation: Installation, mail_id: int, sending: Sending, tries: Iterable[int]
) -> None:
    """It waits for a database that is away: a mail that is not recorded would be sent again."""
    for _ in tries:
        try:
            with installation.database.write() as session:
                now = installation.clock()
                return outbox.record_attempt(session, mail_id, now, sending.error, sending.refused)
        except StorageError as error:
            failure = error
            time.sleep(1)
    raise failure


def _deliver(mail: Mail, settings: Settings) -> Path | None:
    if settings.smtp_url is None:
        name = f"{mail.created_at:%Y-%m-%d-%H%M%S}-{mail.id}-user{mail.user_id}"
        return save(mail.message, settings.home / "digests", name)
    send(mail.message, settings.sender, mail.user.email, settings.smtp_url, settings.smtp_login)
    return None
