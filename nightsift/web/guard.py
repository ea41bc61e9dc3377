"""What every request passes: host, origin, identity and size going in, headers going out."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nightsift.credentials import look_up
from nightsift.web.site import SESSION_COOKIE, Site
from storage.errors import StorageError
from storage.tables import Credential, Proof

MAX_UPLOAD_BYTES = 50_000_000
MAX_STRANGER_BYTES = 10_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    # Our addresses hold tokens. With `no-referrer`, browsers would also blank the Origin of forms.
    "Referrer-Policy": "same-origin",
    "X-Robots-Tag": "noindex",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        try:
            await self._admit(request)
        except HTTPException as refusal:
            response = PlainTextResponse(refusal.detail, refusal.status_code)
            await response(scope, receive, send_with_headers)
            return
        limit = MAX_UPLOAD_BYTES if request.state.credential else MAX_STRANGER_BYTES
        await self._app(scope, _limited(request, receive, limit), send_with_headers)

    async def _admit(self, request: Request) -> None:
        path = request.scope["path"] = self._site.local_path(request.scope["path"]) or "/"
        request.state.credential = None
        if path == "/healthz":
            return
        if not self._is_ours(request.headers.get("host", "")):
            problem = "Nightsift is not set up for this name; set NIGHTSIFT_BASE_URL."
            raise HTTPException(400, problem)
        # These carry no cookie, and a mail provider sends the unsubscription from its own site.
        by_token = path.startswith(("/api/", "/unsubscribe/"))
        if request.method not in ("GET", "HEAD") and not by_token and self._is_foreign(request):
            raise HTTPException(403, "The request came from another site, so nothing was done.")
        if not path.startswith("/static/"):
            request.state.credential = await run_in_threadpool(self._identify, request, path)

    def _is_ours(self, host: str) -> bool:
        """Only a name can be rebound to this machine by another site, so any IP address will do."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in ("localhost", self._site.address.hostname) or bool(ip_address(name))
        except ValueError:
            return False

    def _is_foreign(self, request: Request) -> bool:
        if stated := request.headers.get("sec-fetch-site"):
            return stated not in ("same-origin", "none")
        # Browsers send that header only over HTTPS and to loopback, but always an Origin.
        origin = request.headers.get("origin")
        ours = (request.headers["host"], self._site.address.netloc)
        return origin is not None and origin.partition("://")[2] not in ours

    def _identify(self, request: Request, path: str) -> Credential | None:
        proof, secret = Proof.SESSION, request.cookies.get(SESSION_COOKIE, "")
        if path.startswith("/api/"):
            scheme, _, token = request.headers.get("authorization", "").partition(" ")
            proof, secret = Proof.TOKEN, token.strip() if scheme.lower() == "bearer" else ""
        if not secret:
            return None
        installation = self._site.installation
        try:
            with installation.database.read() as session:
                return look_up(session, proof, secret, installation.clock())
        except StorageError as error:
            raise HTTPException(503, "The database does not answer; try again soon.") from error


def _limited(request: Request, receive: Receive, limit: int) -> Receive:
    stated = request.headers.get("content-length", "")
    received = 0

    def check(size: int) -> None:
        if size > limit:
            raise HTTPException(413, f"A request takes {limit / 10**6:g} MB; send it in parts.")

    async def limited() -> Message:
        nonlocal received
        check(int(stated) if stated.isdecimal() else 0)
        message = await receive()
        received += len(message.get("body", b""))
        check(received)
        return message

    return limited
