"""Hands a mail to an SMTP server, over verified TLS."""

import smtplib
import ssl
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from email.utils import parseaddr
from urllib.parse import urlsplit

from nightsift.errors import MailServerError, RefusedMailError, SendError
from nightsift.links import is_loopback

TIMEOUT_SECONDS = 30
# RFC 5321: to give up sooner on a server that is taking a mail is to have it delivered twice.
ACCEPT_SECONDS = 600
# As mail programs do. Left to itself, smtplib asks DNS for this machine's name, which can hang.
_GREETING = "[127.0.0.1]"
_LOGIN_REFUSED = (
    "the mail server refused the login; check NIGHTSIFT_SMTP_USER and NIGHTSIFT_SMTP_PASSWORD. "
    "Gmail, iCloud, Yahoo and Fastmail want an app password, made in the account's security "
    "settings, in place of your usual one"
)


def send(
    message: bytes, sender: str, recipient: str, url: str, login: tuple[str, str] | None
) -> None:
    with _session(url, login) as server:
        if server.sock:
            server.sock.settimeout(ACCEPT_SECONDS)
        server.sendmail(parseaddr(sender)[1], [recipient], message)


def try_server(url: str, login: tuple[str, str] | None) -> None:
    """Connect and log in, and send nothing."""
    with _session(url, login):
        pass


@contextmanager
def _session(url: str, login: tuple[str, str] | None) -> Iterator[smtplib.SMTP]:
    try:
        with closing(_connect(url)) as server:
            _secure(server, url)
            if login:
                _log_in(server, *login)
            yield server
            # Any mail is accepted: a failed or slow goodbye must not make us send it again.
            with suppress(OSError):
                server.putcmd("quit")
    except smtplib.SMTPAuthenticationError as error:
        raise MailServerError(_LOGIN_REFUSED) from error
    except smtplib.SMTPRecipientsRefused as error:
        [(code, words)] = error.recipients.values()
        problem = f"the mail server refused the address ({_answer(code, words)}); check it"
        raise _refusal(code)(problem) from error
    except smtplib.SMTPSenderRefused as error:
        raise MailServerError(
            f"the mail server refused the sender ({_answer(error.smtp_code, error.smtp_error)}); "
            "check NIGHTSIFT_MAIL_FROM and the login"
        ) from error
    except smtplib.SMTPDataError as error:
        answer = _answer(error.smtp_code, error.smtp_error)
        problem = f"the mail server refused the message ({answer})"
        raise _refusal(error.smtp_code)(problem) from error
    except ssl.SSLCertVerificationError as error:
        raise MailServerError(
            f"the mail server's certificate is not trusted ({error.verify_message}); "
            "check the name in NIGHTSIFT_SMTP_URL, or for a private CA set SSL_CERT_FILE"
        ) from error
    except OSError as error:
        raise MailServerError(f"{url} failed ({error}); check NIGHTSIFT_SMTP_URL") from error


def _connect(url: str) -> smtplib.SMTP:
    parts = urlsplit(url)
    host = parts.hostname or ""
    if parts.scheme == "smtps":
        port, tls = parts.port or 465, ssl.create_default_context()
        return smtplib.SMTP_SSL(host, port, _GREETING, timeout=TIMEOUT_SECONDS, context=tls)
    port = parts.port or (25 if is_loopback(host) else 587)
    return smtplib.SMTP(host, port, _GREETING, timeout=TIMEOUT_SECONDS)


def _secure(server: smtplib.SMTP, url: str) -> None:
    server.ehlo_or_helo_if_needed()
    if isinstance(server, smtplib.SMTP_SSL):
        return
    if server.has_extn("starttls"):
        server.starttls(context=ssl.create_default_context())
        server.ehlo_or_helo_if_needed()
    elif not is_loopback(urlsplit(url).hostname or ""):
        raise MailServerError(f"{url} offers no STARTTLS; use its port 587, or smtps:// and 465")


def _log_in(server: smtplib.SMTP, user: str, password: str) -> None:
    if (user + password).isascii():
        server.login(user, password)
        return
    # smtplib can send only ASCII; RFC 4616 says UTF-8.
    code, answer = server.docmd("AUTH PLAIN", b64encode(f"\0{user}\0{password}".encode()).decode())
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, answer)


def _refusal(code: int) -> type[SendError]:
    return RefusedMailError if code >= 500 else SendError


def _answer(code: int, text: bytes | str) -> str:
    words = text.decode(errors="replace") if isinstance(text, bytes) else text
    return f"{code} {' '.join(words.split())}"
