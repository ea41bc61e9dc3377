"""A user's own settings, digests, tokens, sessions and data."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import HTMLResponse, StreamingResponse

from nightsift.credentials import new_token
from nightsift.digest.outbox import queue_digest
from nightsift.digest.render import html_part
from nightsift.digest.timing import digest_hour
from nightsift.errors import UsageError
from nightsift.exports.account import account_archive
from nightsift.users import MAX_DIGEST_SIZE, edit_user, remove_user, set_digest, timezones
from nightsift.web.replies import done, page
from nightsift.web.site import Here, Id, Me, not_found
from storage import credentials, outbox
from storage.tables import Cadence, Mail, Proof, User

router = APIRouter(prefix="/account")
_DIGESTS_SHOWN = 30
# A mail's styles are inline.
_MAIL_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"


@router.get("")
def account(request: Request, site: Here, me: Me) -> Response:
    return _page(request, site, me, secret=None)


@router.post("")
def change(
    request: Request,
    site: Here,
    me: Me,
    timezone: Annotated[str, Form()],
    cadence: Annotated[Cadence, Form()],
    size: Annotated[int, Form(ge=1, le=MAX_DIGEST_SIZE)],
    hour: Annotated[int | None, Form(ge=0, le=23)] = None,
    weekday: Annotated[int, Form(ge=1, le=7)] = 1,
) -> Response:
    with site.write() as session:
        user = session.get_one(User, me.id)
        if timezone != user.timezone:
            edit_user(session, user, None, timezone, site.now)
        set_digest(user, cadence, hour, weekday, size, site.now)
    return done(request, "/account", "Saved.")


@router.post("/digests")
def send_now(request: Request, site: Here, me: Me) -> Response:
    queued = queue_digest(site.installation, me)
    site.wake()
    notice = "Your digest is made." if queued else "There is nothing new to send."
    return done(request, "/account#digests", notice)


@router.get("/digests/{mail_id}")
def digest(site: Here, me: Me, mail_id: Id) -> Response:
    with site.read() as session:
        mail = session.get(Mail, mail_id)
        if mail is None or mail.user_id != me.id:
            raise not_found()
        return HTMLResponse(html_part(mail.message), 200, {"Content-Security-Policy": _MAIL_POLICY})


@router.post("/tokens")
def add_token(request: Request, site: Here, me: Me, label: Annotated[str, Form()] = "") -> Response:
    with site.write() as session:
        secret = new_token(session, me, label, site.now)
    return _page(request, site, me, secret)


@router.post("/credentials/{credential_id}/delete")
def revoke(request: Request, site: Here, me: Me, credential_id: Id) -> Response:
    with site.write() as session:
        if not credentials.remove(session, me.id, credential_id):
            raise not_found()
    return done(request, "/account", "Revoked.")


@router.post("/feeds/reset")
def reset_feeds(request: Request, site: Here, me: Me) -> Response:
    with site.write() as session:
        session.get_one(User, me.id).feed_version += 1
    return done(request, "/account", "Your feeds have new addresses. The old ones no longer work.")


@router.get("/export")
def export(site: Here, me: Me) -> Response:
    headers = {"Content-Disposition": 'attachment; filename="nightsift.zip"'}
    archive = account_archive(site.installation.database, me)
    return StreamingResponse(archive, headers=headers, media_type="application/zip")


@router.post("/delete")
def delete(request: Request, site: Here, me: Me, email: Annotated[str, Form()]) -> Response:
    if email.strip().lower() != me.email:
        raise UsageError(f"To delete your account, type {me.email}.")
    remove_user(site.installation, me)
    return done(request, "/signin", "Your account and all its topics are deleted.")


def _page(request: Request, site: Here, me: User, secret: str | None) -> Response:
    with site.read() as session:
        return page(
            request,
            "account.html",
            secret=secret,
            zones=timezones().values(),
            chosen_hour=digest_hour(me),
            largest=MAX_DIGEST_SIZE,
            mail=bool(site.installation.settings.smtp_url),
            digests=outbox.of_user(session, me.id, _DIGESTS_SHOWN),
            tokens=credentials.of_user(session, me.id, Proof.TOKEN, site.now),
            sessions=credentials.of_user(session, me.id, Proof.SESSION, site.now),
            current=request.state.credential.id,
        )
