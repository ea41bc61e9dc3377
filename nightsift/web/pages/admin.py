"""For an admin: users, failing runs and mails, and a test mail."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from sqlalchemy.orm import Session

from nightsift.credentials import PRINTED_LINK, issue
from nightsift.errors import SendError, UsageError
from nightsift.notices import notify
from nightsift.users import add_user, remove_user, set_admin
from nightsift.web.replies import done, page
from nightsift.web.site import Admin, Here, Id, not_found
from storage import outbox, runs, users
from storage.tables import Proof, User

router = APIRouter(prefix="/admin")
_FAILURES_SHOWN = 100


@router.get("")
def overview(request: Request, site: Here, me: Admin) -> Response:
    return _page(request, site, welcome=None)


@router.post("/users")
def add(request: Request, site: Here, me: Admin, email: Annotated[str, Form()]) -> Response:
    with site.write() as session:
        user = add_user(session, email, me.timezone)
        secret = issue(session, user, Proof.LINK, site.now, PRINTED_LINK)
    return _page(request, site, welcome=(user.email, site.links.sign_in(secret)))


@router.post("/users/{user_id}/role")
def change_role(
    request: Request, site: Here, me: Admin, user_id: Id, admin: Annotated[bool, Form()]
) -> Response:
    with site.write() as session:
        set_admin(session, _other(session, me, user_id), admin)
    return done(request, "/admin", "Saved.")


@router.post("/users/{user_id}/delete")
def remove(request: Request, site: Here, me: Admin, user_id: Id) -> Response:
    with site.read() as session:
        user = _other(session, me, user_id)
    remove_user(site.installation, user)
    return done(request, "/admin", f"Deleted {user.email}.")


@router.post("/test-mail")
def test_mail(request: Request, site: Here, me: Admin) -> Response:
    text = f"Mail from Nightsift reaches you. Its links lead to {site.links.base}/\n"
    try:
        notify(site.installation.settings, me.email, "A test from Nightsift", text, site.now)
    except SendError as error:
        raise UsageError(f"It was not sent: {error}.") from error
    return done(request, "/admin", f"The mail server took a mail for {me.email}.")


@router.post("/resend")
def resend(request: Request, site: Here, me: Admin) -> Response:
    with site.write() as session:
        outbox.try_again(session)
    site.wake()
    return done(request, "/admin", "They are being sent again.")


def _other(session: Session, me: User, user_id: int) -> User:
    user = session.get(User, user_id)
    if user is None or user.id == me.id:
        raise not_found()
    return user


def _page(request: Request, site: Here, welcome: tuple[str, str] | None) -> Response:
    with site.read() as session:
        failing = [pair for pair in runs.last_of_each(session) if pair[0].errors]
        return page(
            request,
            "admin.html",
            welcome=welcome,
            users=users.everyone(session),
            failing=failing[:_FAILURES_SHOWN],
            failures=len(failing),
            unsent=outbox.failing(session, _FAILURES_SHOWN),
            links=site.links,
        )
