"""One request over one connection, direct or through the environment's proxy."""

import asyncio
import ssl
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from urllib.request import getproxies, proxy_bypass

import httpx

from crawler.errors import Failure, FetchError
from crawler.fetch.guard import GuardedTransport, Network, vet_for_proxy
from crawler.fetch.reply import Reply, read_body

AGENT = "Nightsift"
MAX_IN_FLIGHT = 128
# With those in flight, this stays under macOS's default of 256 open files.
MAX_IDLE = 64
CONNECT_SECONDS = 5


@dataclass(frozen=True)
class Request:
    url: str
    seconds: float
    """How long the reply may take to begin, and then to end."""
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    json: object = None
    """A body, which makes it a POST."""
    trusted: bool = False
    """The address is built in or the operator's own choice, and is not vetted."""


class Connections:
    """Keeps a transport per origin: one pool for all slows down as it grows."""

    def __init__(self, networks: Sequence[Network], contact: str | None) -> None:
        self._networks = networks
        self._proxies = getproxies()
        self._slots = asyncio.Semaphore(MAX_IN_FLIGHT)
        self._idle: dict[tuple[str, bytes, bool], httpx.AsyncHTTPTransport] = {}
        about = "; ".join(filter(None, ["self-hosted search alerts", contact]))
        self._headers = {
            "User-Agent": f"{AGENT}/{version('nightsift')} ({about})",
            "Accept": "*/*",
            "Accept-Encoding": "gzip",
        }

    async def send(self, request: Request) -> Reply:
        try:
            async with self._slots:
                return await self._exchange(request)
        except (TimeoutError, httpx.TimeoutException) as error:
            raise FetchError(Failure.SILENCE, "the server did not answer in time") from error
        except httpx.InvalidURL as error:
            raise FetchError(Failure.ADDRESS, f"the address is not valid ({error})") from error
        except (httpx.TransportError, ssl.SSLError) as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                problem = "the certificate is not trusted; for a private CA, set SSL_CERT_FILE"
                raise FetchError(Failure.CERTIFICATE, problem) from error
            detail = str(error) or "it was cut off"
            raise FetchError(Failure.NETWORK, f"the connection failed ({detail})") from error

    async def close(self) -> None:
        while self._idle:
            await self._idle.popitem()[1].aclose()

    async def _exchange(self, request: Request) -> Reply:
        target, trusted = httpx.URL(request.url), request.trusted
        proxy = self._proxy_for(target)
        if proxy and not trusted:
            await vet_for_proxy(target.raw_host.decode(), self._networks)
        origin = (target.scheme, target.netloc, trusted)
        transport = self._idle.pop(origin, None) or self._open(proxy, trusted)
        try:
            async with asyncio.timeout(request.seconds):
                response = await transport.handle_async_request(self._prepare(request, target))
            body = await read_body(response, request.seconds)
        except BaseException:
            await transport.aclose()
            raise
        self._idle[origin] = transport
        if len(self._idle) > MAX_IDLE:
            await self._idle.pop(next(iter(self._idle))).aclose()
        return Reply(request.url, response.status_code, response.headers, body)

    def _prepare(self, request: Request, target: httpx.URL) -> httpx.Request:
        headers = {**self._headers, **request.headers}
        if target.userinfo:
            login = b64encode(f"{target.username}:{target.password}".encode()).decode()
            headers["Authorization"] = f"Basic {login}"
        method = "GET" if request.json is None else "POST"
        timeout = {"timeout": {"connect": CONNECT_SECONDS}}
        return httpx.Request(method, target, headers=headers, json=request.json, extensions=timeout)

    def _proxy_for(self, target: httpx.URL) -> str | None:
        proxy = self._proxies.get(target.scheme)
        if not proxy or proxy_bypass(target.netloc.decode()):
            return None
        return proxy if "://" in proxy else f"http://{proxy}"

    def _open(self, proxy: str | None, trusted: bool) -> httpx.AsyncHTTPTransport:
        if proxy and not proxy.startswith(("http://", "https://")):
            raise FetchError(Failure.ADDRESS, "the proxy must be an http:// or https:// one")
        if proxy or trusted:
            return httpx.AsyncHTTPTransport(verify=self._tls, proxy=proxy)
        return GuardedTransport(self._tls, self._networks)

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        try:
            return httpx.create_ssl_context()
        except OSError as error:
            problem = f"SSL_CERT_FILE must name a file of PEM certificates ({error})"
            raise FetchError(Failure.CERTIFICATE, problem) from error
