"""An SMTP server on loopback."""

import asyncio
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller
from selectolax.lexbor import LexborHTMLParser

from tests.support.web import free_port


class MailSink:
    def __init__(self, port=None, **options):
        self.messages = []
        self.refused = set()
        self.hesitation = 0
        """Seconds between taking a mail and saying so."""
        port = port or free_port()
        self.url = f"{'smtps' if 'ssl_context' in options else 'smtp'}://127.0.0.1:{port}"
        self._controller = Controller(
            self, "127.0.0.1", port, server_hostname="localhost", **options
        )
        self._controller.start()

    def close(self):
        self._controller.stop()

    def take(self):
        """The mails that have come since the last call."""
        messages, self.messages = self.messages, []
        return messages

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refused:
            return "550 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(message_from_bytes(envelope.original_content, policy=policy.default))
        await asyncio.sleep(self.hesitation)
        return "250 OK"


def plain(message):
    return message.get_body(["plain"]).get_content()


def html(message):
    return message.get_body(["html"]).get_content()


def listed(message):
    """The addresses of the hits that a digest lists, in its order."""
    return [link.attributes["href"] for link in LexborHTMLParser(html(message)).css("h3 a")]


def linked(message, kind):
    """The addresses that a digest shows as a `rewrite` or as a `question`."""
    return [link.attributes["href"] for link in LexborHTMLParser(html(message)).css(f".{kind} a")]
