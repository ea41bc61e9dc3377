"""A private Atom feed of a topic or a subtopic."""

from html import escape

from fastapi import APIRouter, HTTPException, Response
from feedgenerator import Atom1Feed

from crawler import text
from nightsift.digest.entries import entries
from nightsift.hits import Filters, select
from nightsift.links import Purpose
from nightsift.subtopics import has_subtopic
from nightsift.web.site import Here, not_found, readable_topic
from storage import verdicts
from storage.tables import User

router = APIRouter()
_ITEMS = 100
_NOT_XML = dict.fromkeys([0xFFFE, 0xFFFF])


@router.get("/feed/{token}")
def feed(site: Here, token: str) -> Response:
    match site.links.open(Purpose.FEED, token):
        case [user_id, version, int(topic_id), str() | None as subtopic]:
            pass
        case _:
            raise not_found()
    with site.read() as session:
        user = session.get(User, user_id)
        if user is None or user.feed_version != version:
            raise not_found()
        topic = readable_topic(session, user, topic_id)
        if subtopic and not has_subtopic(session, topic, subtopic):
            raise HTTPException(410, "This subtopic has been moved or removed; take its new feed.")
        ids = select(session, topic.id, Filters(best_first=False, subtopic=subtopic), 0, _ITEMS)
        found, dates = entries(session, topic, ids), verdicts.found_at(session, ids)
    home = site.links.topic(topic.id)
    name = " › ".join(filter(None, [topic.name, *text.line(subtopic or "").split("/")]))
    address = site.links.feed(user, topic.id, subtopic)
    atom = Atom1Feed(name, home, None, author_name="Nightsift", feed_url=address, feed_guid=address)
    for entry in found:
        atom.add_item(
            entry.hit.title,
            entry.hit.url,
            # Readers take the summary for HTML.
            escape("".join(piece.text for piece in entry.passage)),
            unique_id=f"{home}/hits/{entry.id}",
            updateddate=dates[entry.id],
            categories=entry.hit.subtopics,
        )
    xml = atom.writeString("utf-8").translate(_NOT_XML)
    return Response(xml, media_type="application/atom+xml")
