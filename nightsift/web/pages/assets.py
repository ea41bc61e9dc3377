"""The style sheet, the script and the icon."""

from importlib.resources import files

from fastapi import APIRouter, Response

from nightsift.web.site import not_found

router = APIRouter()
_TYPES = {"app.css": "text/css", "app.js": "text/javascript", "icon.svg": "image/svg+xml"}


@router.get("/static/{name}")
def asset(name: str) -> Response:
    if name not in _TYPES:
        raise not_found()
    # Pages name them with their checksum.
    lasting = {"Cache-Control": "max-age=31536000, immutable"}
    content = files("nightsift.web").joinpath("static", name).read_bytes()
    return Response(content, headers=lasting, media_type=_TYPES[name])
