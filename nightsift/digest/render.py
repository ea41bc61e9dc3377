"""A digest as a mail, in text and HTML."""

from datetime import datetime
from email.header import Header
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import make_msgid, parseaddr

import css_inline
from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from crawler import urls
from nightsift import wording
from nightsift.digest.compose import Digest

_templates = Environment(
    loader=PackageLoader("nightsift.digest"),
    autoescape=select_autoescape(["html"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(counted=wording.counted, day=wording.day, site=urls.site)


def render(digest: Digest, sender: str, now: datetime) -> EmailMessage:
    def fill(template: str) -> str:
        return _templates.get_template(template).render(digest=digest)

    # Seven bits pass every server, whether or not it offers 8BITMIME.
    message = EmailMessage(SMTP.clone(cte_type="7bit", refold_source="none"))
    # The policy's own folding moves spaces between encoded words, and decodes `=?…?=` in a name.
    subject = " ".join(fill("subject.txt").split())
    charset = "utf-8" if "=?" in subject else None
    message.set_raw("Subject", Header(subject, charset, header_name="Subject").encode())
    message["From"] = sender
    message["To"] = digest.user.email
    message["Date"] = now
    message["Message-ID"] = make_msgid(domain=parseaddr(sender)[1].rpartition("@")[2])
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(fill("digest.txt"))
    message.add_alternative(css_inline.inline(fill("digest.html")), subtype="html")
    return message
