"""Digests are stored first and sent afterwards, so that a mail server's outage loses nothing."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from nightsift.digest.compose import compose
from nightsift.digest.render import render
from nightsift.digest.save import save
from nightsift.digest.smtp import send
from nightsift.errors import MailServerError, SendError
from nightsift.settings import Settings
from storage import outbox, runs, topics, verdicts
from storage.database import Database
from storage.tables import Mail, User

RETRY_AFTER = timedelta(minutes=15)


@dataclass(frozen=True)
class Sending:
    email: str
    path: Path | None = None
    """Where the digest was saved, if there is no mail server."""
    error: str | None = None


def queue_digest(database: Database, user: User, sender: str, now: datetime) -> None:
    """Store the user's digest, if there is one, together with the fact that its hits are told."""
    with database.read() as session:
        digest = compose(session, user, now)
    if digest is None:
        return
    message = render(digest, sender, now).as_bytes()
    with database.write() as session:
        moved = expected = 0
        for section in digest.sections:
            for delivery, ids in section.deliveries.items():
                moved += verdicts.set_delivery(session, ids, delivery)
                expected += len(ids)
            runs.mark_reported(session, section.topic.id, section.last_run_id)
            if section.shown:
                topics.mark_told(session, section.topic.id, now)
        if moved == expected:
            session.add(Mail(user_id=user.id, message=message, created_at=now))
            return
        session.rollback()
    # Some hit was rated, or told by another process, while the mail was being written.
    queue_digest(database, user, sender, now)


def send_waiting(
    database: Database, settings: Settings, now: datetime, *, patient: bool
) -> list[Sending]:
    with database.read() as session:
        waiting = outbox.waiting(session, now - RETRY_AFTER if patient else None)
    sendings = []
    outage: str | None = None
    for mail_id in waiting:
        with database.read() as session:
            mail = session.get(Mail, mail_id)
        if mail is None:
            continue
        path, problem = None, outage
        try:
            if outage is None:
                path = _deliver(mail, settings)
        except SendError as error:
            problem = str(error)
            outage = problem if isinstance(error, MailServerError) else None
        with database.write() as session:
            outbox.record_attempt(session, mail_id, now, problem)
        sendings.append(Sending(mail.user.email, path, problem))
    return sendings


def _deliver(mail: Mail, settings: Settings) -> Path | None:
    if settings.smtp_url is None:
        name = f"{mail.created_at:%Y-%m-%d-%H%M%S}-{mail.id}"
        return save(mail.message, settings.home / "digests", name)
    password = settings.smtp_password.get_secret_value()
    login = (settings.smtp_user, password) if settings.smtp_user else None
    send(mail.message, settings.sender, mail.user.email, settings.smtp_url, login)
    return None
