"""Signing in by link, and out."""

import logging
from typing import Annotated

from fastapi import APIRouter, BackgroundTasks, Form, HTTPException, Request, Response

from nightsift.credentials import MAILED_LINK, SESSION, issue, look_up, use_up
from nightsift.errors import SendError
from nightsift.notices import notify
from nightsift.users import add_user, email_address, timezones
from nightsift.web.rates import Rate
from nightsift.web.replies import done, page, set_cookie
from nightsift.web.site import SESSION_COOKIE, Here, Me, Site
from storage import credentials, users
from storage.tables import Proof

router = APIRouter()
_log = logging.getLogger(__name__)
_USED = "This link has been used or has expired. Ask for a new one on the sign-in page."
# The first match counts: each of these also claims to be the ones after it.
_BROWSERS = {"Edg": "Edge", "Firefox": "Firefox", "Chrome": "Chrome", "Safari": "Safari"}
_SYSTEMS = ("iPhone", "iPad", "Android", "Windows", "Mac", "Linux")


@router.get("/signin")
def form(request: Request, site: Here) -> Response:
    return page(request, "signin.html", mail=bool(site.installation.settings.smtp_url))


@router.post("/signin")
def ask_for_link(
    request: Request, site: Here, later: BackgroundTasks, email: Annotated[str, Form()]
) -> Response:
    """The answer, and the time that it takes, are the same whether or not there is an account."""
    address = email_address(email)
    site.rates.count(Rate.SIGN_IN_FROM, request.client.host if request.client else "")
    site.rates.count(Rate.SIGN_IN_AS, address)
    later.add_task(mail_link, site, address)
    text = f"If {address} has an account, a link is on its way. It works once, within 30 minutes."
    return page(request, "message.html", heading="Look in your mail", text=text)


def mail_link(site: Site, email: str) -> None:
    with site.write() as session:
        user = users.by_email(session, email)
        if user is None:
            return
        link = site.links.sign_in(issue(session, user, Proof.LINK, site.now, MAILED_LINK))
    text = (
        f"This link signs you in to Nightsift, once, within 30 minutes:\n\n{link}\n\n"
        "If you did not ask for it, you need do nothing.\n"
    )
    try:
        notify(site.installation.settings, email, "Sign in to Nightsift", text, site.now)
    except SendError as error:
        _log.error("No sign-in link was sent to %s: %s.", email, error)


@router.get("/signin/{secret}")
def confirm(request: Request, site: Here, secret: str) -> Response:
    """Mail scanners open links, so this one is used up only by its button."""
    with site.read() as session:
        link = look_up(session, Proof.LINK, secret, site.now)
        if link is None or (link.user is None and users.count(session)):
            raise HTTPException(410, _USED)
    return page(request, "confirm_signin.html", user=link.user, zones=timezones().values())


@router.post("/signin/{secret}")
def sign_in(
    request: Request,
    site: Here,
    secret: str,
    email: Annotated[str, Form()] = "",
    timezone: Annotated[str | None, Form()] = None,
) -> Response:
    with site.write() as session:
        link = use_up(session, secret, site.now)
        if link is None or (link.user is None and users.count(session)):
            raise HTTPException(410, _USED)
        user = link.user or add_user(session, email, timezone)
        user.signed_in_at = site.now
        device = _device(request.headers.get("user-agent", ""))
        cookie = issue(session, user, Proof.SESSION, site.now, SESSION, device)
    response = done(request, "/")
    set_cookie(site, response, SESSION_COOKIE, cookie, int(SESSION.total_seconds()))
    return response


@router.post("/signout")
def sign_out(request: Request, site: Here, me: Me) -> Response:
    with site.write() as session:
        credentials.remove(session, me.id, request.state.credential.id)
    response = done(request, "/signin", "You are signed out.")
    set_cookie(site, response, SESSION_COOKIE, "", 0)
    return response


def _device(agent: str) -> str:
    browser = next((name for mark, name in _BROWSERS.items() if mark in agent), "A browser")
    return next((f"{browser} on {name}" for name in _SYSTEMS if name in agent), browser)
