"""Sign-in links, sessions and API tokens: random secrets, of which only a hash is stored."""

import secrets
from datetime import datetime, timedelta
from hashlib import sha256

from sqlalchemy.orm import Session

from crawler import text
from nightsift.errors import UsageError
from storage import credentials
from storage.tables import Credential, Proof, User

MAILED_LINK = timedelta(minutes=30)
# Whoever prints one may have to hand it on.
PRINTED_LINK = timedelta(days=1)
SESSION = timedelta(days=90)
MAX_TOKENS = 50


def issue(
    session: Session,
    user: User | None,
    proof: Proof,
    now: datetime,
    lifetime: timedelta | None,
    label: str = "",
) -> str:
    credentials.remove_expired(session, now)
    secret = secrets.token_urlsafe(32)
    session.add(
        Credential(
            user_id=user.id if user else None,
            proof=proof,
            digest=_hashed(secret),
            label=text.line(label)[:100],
            created_at=now,
            expires_at=now + lifetime if lifetime else None,
        )
    )
    return secret


def new_token(session: Session, user: User, label: str, now: datetime) -> str:
    if len(credentials.of_user(session, user.id, Proof.TOKEN, now)) >= MAX_TOKENS:
        raise UsageError(f"An account takes {MAX_TOKENS} tokens; revoke one first.")
    return issue(session, user, Proof.TOKEN, now, None, label.strip() or "Unnamed")


def look_up(session: Session, proof: Proof, secret: str, now: datetime) -> Credential | None:
    return credentials.find(session, proof, _hashed(secret), now)


def use_up(session: Session, secret: str, now: datetime) -> Credential | None:
    """A sign-in link, the first time that it is given."""
    link = look_up(session, Proof.LINK, secret, now)
    return link if link and credentials.remove(session, link.user_id, link.id) else None


def _hashed(secret: str) -> str:
    # With 256 random bits there is nothing to guess, so a fast hash will do.
    return sha256(secret.encode(errors="replace")).hexdigest()
