"""What pages answer with."""

from datetime import datetime
from importlib.resources import files
from zlib import crc32

from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from crawler import urls
from nightsift import wording
from nightsift.links import Purpose
from nightsift.web.site import Site

_NOTICE_COOKIE = "nightsift_notice"
# A cookie holds 4 KB.
_MAX_NOTICE_CHARS = 600

_templates = Environment(
    loader=PackageLoader("nightsift.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(counted=wording.counted, day=wording.day, site=urls.site)
_templates.filters["href"] = lambda url: urls.absolute(url or "") or ""
_assets = sorted(files("nightsift.web").joinpath("static").iterdir(), key=str)
_templates.globals["assets"] = crc32(b"".join(asset.read_bytes() for asset in _assets))


def page(request: Request, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    site: Site = request.app.state.site
    credential = request.state.credential
    user = credential and credential.user

    def local(moment: datetime) -> str:
        return wording.local_time(moment, user.timezone if user else "UTC")

    notice = site.links.open(Purpose.NOTICE, request.cookies.get(_NOTICE_COOKIE, ""))
    shared = {"root": site.address.path, "me": user, "local": local, "notice": notice and notice[0]}
    shared["path"] = request.scope["path"]
    html = _templates.get_template(template).render(shared | values)
    response = HTMLResponse(html, status)
    if notice:
        set_cookie(site, response, _NOTICE_COOKIE, "", 0)
    return response


def done(request: Request, path: str, notice: str = "") -> Response:
    """After a change, lead to a page. Our script follows by itself, to keep the address right."""
    site: Site = request.app.state.site
    status = 204 if is_scripted(request) else 303
    response = Response(None, status, {"Location": site.address.path + path})
    if notice:
        signed = site.links.sign(Purpose.NOTICE, notice[:_MAX_NOTICE_CHARS])
        set_cookie(site, response, _NOTICE_COOKIE, signed, 60)
    return response


def is_scripted(request: Request) -> bool:
    return request.headers.get("x-requested-with") == "fetch"


def set_cookie(site: Site, response: Response, name: str, value: str, seconds: int) -> None:
    path, secure = site.address.path or "/", site.address.scheme == "https"
    response.set_cookie(name, value, seconds, path=path, secure=secure, httponly=True)
