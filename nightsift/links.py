"""The addresses that mail and feeds give out. Those that need no sign-in are signed."""

import secrets
from dataclasses import dataclass
from enum import StrEnum
from hashlib import sha256
from ipaddress import ip_address
from urllib.parse import urlsplit

from itsdangerous import BadData, URLSafeSerializer

from nightsift.installation import Installation
from storage import facts
from storage.tables import User

DEFAULT_PORT = 8470
SERVED_AT = "served at"


class Purpose(StrEnum):
    RATE = "rate"
    DIGEST = "digest"
    UNSUBSCRIBE = "unsubscribe"
    FEED = "feed"
    NOTICE = "notice"


@dataclass(frozen=True)
class Links:
    base: str
    """With no slash at its end."""
    key: str

    @property
    def is_local(self) -> bool:
        return is_loopback(urlsplit(self.base).hostname or "")

    def sign_in(self, secret: str) -> str:
        return f"{self.base}/signin/{secret}"

    def topic(self, topic_id: int) -> str:
        return f"{self.base}/topics/{topic_id}"

    def rate(self, mail_key: str, verdict_id: int) -> str:
        return self._signed(Purpose.RATE, mail_key, verdict_id)

    def digest(self, mail_key: str) -> str:
        return self._signed(Purpose.DIGEST, mail_key)

    def unsubscribe(self, user: User) -> str:
        return self._signed(Purpose.UNSUBSCRIBE, user.id)

    def feed(self, user: User, topic_id: int, subtopic: str | None) -> str:
        return self._signed(Purpose.FEED, user.id, user.feed_version, topic_id, subtopic)

    def sign(self, purpose: Purpose, *values: object) -> str:
        return self._serializer(purpose).dumps(values)

    def open(self, purpose: Purpose, token: str) -> list[object] | None:
        """What was signed for this purpose, or None if the token is not ours."""
        try:
            return list(self._serializer(purpose).loads(token))
        except BadData:
            return None

    def _signed(self, purpose: Purpose, *values: object) -> str:
        return f"{self.base}/{purpose}/{self.sign(purpose, *values)}"

    def _serializer(self, purpose: Purpose) -> URLSafeSerializer:
        return URLSafeSerializer(self.key, purpose, signer_kwargs={"digest_method": sha256})


def load_links(installation: Installation) -> Links:
    """With no base URL set, links lead to where `serve` last listened."""
    with installation.database.write() as session:
        key = facts.settle(session, "secret key", secrets.token_urlsafe(32))
        served = facts.get(session, SERVED_AT) or f"http://127.0.0.1:{DEFAULT_PORT}"
    return Links((installation.settings.base_url or served).rstrip("/"), key)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
