"""The pages that a digest links to. They need no sign-in, and a GET changes nothing."""

from datetime import timedelta
from itertools import groupby
from typing import Annotated, Literal

from fastapi import APIRouter, Form, HTTPException, Query, Request, Response
from sqlalchemy.orm import Session

from nightsift import ratings
from nightsift.links import Purpose
from nightsift.users import stop_digests
from nightsift.web.pages.collection import Card, cards
from nightsift.web.replies import done, is_scripted, page
from nightsift.web.site import Here, Site, not_found, own_topic
from storage import outbox, readings, verdicts
from storage.tables import Mail, User, Verdict

router = APIRouter()
# Mail gets forwarded, and stays in inboxes for years.
LINKS_LAST = timedelta(days=90)


@router.get("/digest/{token}")
def whole_digest(request: Request, site: Here, token: str) -> Response:
    [key] = _open(site, Purpose.DIGEST, token)
    with site.read() as session:
        return _page(request, site, session, _mail(site, session, key), None, None)


@router.get("/rate/{token}")
def confirm(
    request: Request,
    site: Here,
    token: str,
    answer: Annotated[Literal["yes", "no"] | None, Query(alias="as")] = None,
) -> Response:
    key, verdict_id = _open(site, Purpose.RATE, token)
    with site.read() as session:
        mail = _mail(site, session, key)
        return _page(request, site, session, mail, _verdict(session, verdict_id).id, answer)


@router.post("/rate/{token}")
def rate(
    request: Request, site: Here, token: str, do: Annotated[Literal["yes", "no", "undo"], Form()]
) -> Response:
    key, verdict_id = _open(site, Purpose.RATE, token)
    with site.write() as session:
        mail, verdict = _mail(site, session, key), _verdict(session, verdict_id)
        topic = own_topic(session, mail.user, verdict.topic_id)
        readings.mark(session, mail.user_id, [verdict.id], read=True)
        if do == "undo":
            ratings.undo(session, topic, verdict, site.now)
        else:
            ratings.rate(session, topic, verdict, do == "yes", None, site.now)
    if not is_scripted(request):
        return done(request, f"/rate/{token}")
    with site.read() as session:
        [card] = cards(session, topic, mail.user, [verdict.id])
        return page(request, "one_mailed_card.html", card=card, token=token)


@router.get("/unsubscribe/{token}")
def confirm_unsubscription(request: Request, site: Here, token: str) -> Response:
    with site.read() as session:
        return page(request, "unsubscribe.html", user=_user(site, session, token))


@router.post("/unsubscribe/{token}")
def unsubscribe(request: Request, site: Here, token: str) -> Response:
    """RFC 8058 forbids a redirect here."""
    with site.write() as session:
        stop_digests(_user(site, session, token))
    text = (
        "You get no more digests. Your topics go on, and your account page can turn them back on."
    )
    return page(request, "message.html", heading="Unsubscribed", text=text)


def _page(
    request: Request,
    site: Site,
    session: Session,
    mail: Mail,
    first: int | None,
    answer: str | None,
) -> Response:
    def signed(card: Card) -> tuple[Card, str]:
        return card, site.links.sign(Purpose.RATE, mail.key, card.entry.id)

    found = verdicts.in_order(session, mail.shown)
    chosen, sections = [], []
    for topic_id, group in groupby(found, lambda verdict: verdict.topic_id):
        topic = own_topic(session, mail.user, topic_id)
        shown = cards(session, topic, mail.user, [verdict.id for verdict in group])
        chosen += [signed(card) for card in shown if card.entry.id == first]
        if rest := [signed(one) for one in shown if one.entry.id != first and one.rating is None]:
            sections.append((topic.name, rest))
    return page(request, "mailed.html", mail=mail, chosen=chosen, answer=answer, sections=sections)


def _open(site: Site, purpose: Purpose, token: str) -> list[object]:
    values = site.links.open(purpose, token)
    if values is None:
        raise HTTPException(404, "This link is not whole. Open it from the mail again.")
    return values


def _mail(site: Site, session: Session, key: object) -> Mail:
    mail = outbox.by_key(session, str(key))
    if mail is None or site.now - mail.created_at > LINKS_LAST:
        raise HTTPException(410, "This digest's links have expired. Sign in to rate its hits.")
    return mail


def _verdict(session: Session, key: object) -> Verdict:
    if verdict := session.get(Verdict, key):
        return verdict
    raise not_found()


def _user(site: Site, session: Session, token: str) -> User:
    [key] = _open(site, Purpose.UNSUBSCRIBE, token)
    if user := session.get(User, key):
        return user
    raise not_found()
