"""Short mails that are sent at once or not at all: sign-in links, invitations and tests."""

from datetime import datetime

from nightsift.digest.render import new_message
from nightsift.digest.smtp import send
from nightsift.errors import SendError
from nightsift.settings import Settings


def notify(settings: Settings, email: str, subject: str, text: str, now: datetime) -> None:
    if settings.smtp_url is None:
        raise SendError("there is no mail server; set NIGHTSIFT_SMTP_URL")
    message = new_message(subject, settings.sender, email, now)
    message.set_content(text)
    send(message.as_bytes(), settings.sender, email, settings.smtp_url, settings.smtp_login)
