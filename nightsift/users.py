"""Adding, changing and choosing users."""

import re
from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfoNotFoundError, available_timezones

from sqlalchemy.orm import Session

from nightsift.digest.timing import next_digest
from nightsift.errors import UsageError
from nightsift.installation import Installation
from scheduler import next_due
from storage import topics, users
from storage.tables import Cadence, User

MAX_DIGEST_SIZE = 50
_EMAIL = re.compile(r"[\w%+'=~-]+(\.[\w%+'=~-]+)*@[a-z0-9-]+(\.[a-z0-9-]+)*", re.ASCII)


def add_user(
    session: Session, email: str, timezone: str | None = None, *, admin: bool = False
) -> User:
    """The first user is an admin."""
    user = User(email=_unused(session, email), timezone=_timezone(timezone))
    user.admin = admin or not users.count(session)
    session.add(user)
    session.flush()
    return user


def edit_user(
    session: Session, user: User, email: str | None, timezone: str | None, now: datetime
) -> None:
    if email and email_address(email) != user.email:
        user.email = _unused(session, email)
    if timezone:
        user.timezone = _timezone(timezone)
        for topic in topics.of_user(session, user.id):
            topic.due_at = topic.due_at and next_due(topic.schedule, user.timezone, now)
        user.digest_due_at = next_digest(user, now) or user.digest_due_at


def set_digest(
    user: User, cadence: Cadence, hour: int | None, weekday: int, size: int, now: datetime
) -> None:
    user.cadence, user.digest_hour, user.digest_weekday = cadence, hour, weekday
    user.digest_size, user.digest_due_at = size, next_digest(user, now)


def stop_digests(user: User) -> None:
    user.cadence, user.digest_due_at = Cadence.NEVER, None


def set_admin(session: Session, user: User, admin: bool) -> None:
    if not admin and list(users.admins(session)) == [user]:
        raise UsageError(f"{user.email} is the only admin; make another one first.")
    user.admin = admin


def remove_user(installation: Installation, user: User) -> None:
    """If the last admin goes, the oldest account takes over."""
    with installation.database.write() as session:
        users.remove(session, user)
        if not users.admins(session) and (left := users.everyone(session)):
            min(left, key=lambda other: other.id).admin = True
    for saved in (installation.settings.home / "digests").glob(f"*-user{user.id}.*"):
        saved.unlink()


def find_user(session: Session, email: str) -> User:
    user = users.by_email(session, email_address(email))
    if user is None:
        raise UsageError(f"There is no user {email}; `nightsift user list` shows who there is.")
    return user


def owner_for_new_topic(session: Session, email: str | None) -> User:
    """The user named, created if new; with no name, the only user there is."""
    if email is not None:
        return users.by_email(session, email_address(email)) or add_user(session, email)
    everyone = users.everyone(session)
    if len(everyone) != 1:
        cause = "There are several users" if everyone else "There is no user yet"
        raise UsageError(f"{cause}; say who gets the digest with --user EMAIL.")
    return everyone[0]


def email_address(email: str) -> str:
    address = email.strip().lower()
    if len(address) > 254 or not _EMAIL.fullmatch(address):
        raise UsageError(f"{email!r} is not an email address; write it as name@example.org.")
    return address


def _unused(session: Session, email: str) -> str:
    if users.by_email(session, email_address(email)):
        raise UsageError(f"There already is a user {email}; give another address.")
    return email_address(email)


@cache
def timezones() -> dict[str, str]:
    """By their names in lower case."""
    return {zone.lower(): zone for zone in sorted(available_timezones())}


def _timezone(name: str | None) -> str:
    zones = timezones()
    if name is None:
        return zones.get(_local_timezone().lower(), "UTC")
    zone = zones.get(name.strip().lower().replace(" ", "_"))
    if zone is None:
        raise UsageError(f"{name!r} is not a time zone; name one as in Europe/Paris.")
    return zone


def _local_timezone() -> str:
    from tzlocal import get_localzone_name

    try:
        return get_localzone_name() or "UTC"
    except ZoneInfoNotFoundError:
        return "UTC"
