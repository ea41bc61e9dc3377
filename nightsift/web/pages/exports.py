"""Downloads of a collection, or of a topic's own file."""

from itertools import islice
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse

from crawler.outputs.formats import Format
from nightsift.exports.collection import export, file_name
from nightsift.web.pages.collection import View
from nightsift.web.site import Here, Id, Me, own_topic, readable_topic

router = APIRouter()
_PIECES_AT_ONCE = 200


class Download(View):
    format: Format | Literal["topic"] = Format.CSV


@router.get("/topics/{topic_id}/export")
def download(site: Here, me: Me, topic_id: Id, view: Annotated[Download, Query()]) -> Response:
    """Of the hits that the same view of the collection shows."""
    form = None if view.format == "topic" else view.format
    private = form is None or view.show == "rejected"
    with site.read() as session:
        topic = (own_topic if private else readable_topic)(session, me, topic_id)
    pieces = export(site.installation.database, topic, form, view.filters(me))
    # Each piece that is sent costs a change of threads.
    joined = iter(lambda: "".join(islice(pieces, _PIECES_AT_ONCE)), "")
    name = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(file_name(topic, form))}"}
    return StreamingResponse(joined, 200, name, form.media_type if form else "application/json")
