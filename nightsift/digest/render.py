"""A digest as a mail, in text and HTML."""

import secrets
from datetime import datetime
from email import message_from_bytes, policy
from email.header import Header
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import make_msgid, parseaddr

import css_inline
from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from sqlalchemy.orm import Session

from crawler import urls
from nightsift import wording
from nightsift.digest.compose import Digest, compose
from nightsift.links import Links
from storage.tables import Mail, User

# Gmail clips a mail at 102 KB.
MAX_MAIL_BYTES = 100_000

_templates = Environment(
    loader=PackageLoader("nightsift.digest"),
    autoescape=select_autoescape(["html"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(counted=wording.counted, day=wording.day, site=urls.site)


def write_digest(
    session: Session, user: User, links: Links, sender: str, now: datetime
) -> tuple[Digest, Mail] | None:
    """The user's digest, with as many of its hits listed as they asked for and will fit."""
    size, key = user.digest_size, secrets.token_urlsafe(9)
    while digest := compose(session, user, size, now):
        message = _render(digest, links, key, sender, now)
        data = message.as_bytes()
        if len(data) <= MAX_MAIL_BYTES or not size:
            subject, shown = str(message["Subject"]), digest.ratable
            fields = {"key": key, "subject": subject, "shown": shown, "message": data}
            return digest, Mail(user_id=user.id, created_at=now, **fields)
        longest = min(size, max(len(section.listed) for section in digest.sections))
        size = longest * MAX_MAIL_BYTES // len(data)
    return None


def new_message(subject: str, sender: str, recipient: str, now: datetime) -> EmailMessage:
    # Seven bits pass every server, whether or not it offers 8BITMIME.
    message = EmailMessage(SMTP.clone(cte_type="7bit", refold_source="none"))
    # The policy's own folding moves spaces between encoded words, and decodes `=?…?=` in a name.
    subject = " ".join(subject.split())
    charset = "utf-8" if "=?" in subject else None
    message.set_raw("Subject", Header(subject, charset, header_name="Subject").encode())
    message["From"] = sender
    message["To"] = recipient
    message["Date"] = now
    message["Message-ID"] = make_msgid(domain=parseaddr(sender)[1].rpartition("@")[2])
    message["Auto-Submitted"] = "auto-generated"
    return message


def html_part(message: bytes) -> str:
    parts = message_from_bytes(message, policy=policy.default).walk()
    return str(next(part for part in parts if part.get_content_type() == "text/html").get_content())


def _render(digest: Digest, links: Links, key: str, sender: str, now: datetime) -> EmailMessage:
    def fill(template: str) -> str:
        return _templates.get_template(template).render(digest=digest, links=links, key=key)

    message = new_message(fill("subject.txt"), sender, digest.user.email, now)
    # Folding would turn a long address into encoded words, which no mail program follows.
    message.set_raw("List-Unsubscribe", f"<{urls.absolute(links.unsubscribe(digest.user))}>")
    message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    message.set_content(fill("digest.txt"))
    message.add_alternative(css_inline.inline(fill("digest.html")), subtype="html")
    return message
