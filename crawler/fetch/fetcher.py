"""The three kinds of request that the crawler makes: for a page, a feed and an API."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from datetime import UTC, datetime
from typing import Self
from urllib.parse import urlencode

from crawler import urls
from crawler.errors import Failure, FetchError
from crawler.fetch.connections import Connections, Request
from crawler.fetch.guard import Network
from crawler.fetch.pace import MAX_WAIT_SECONDS, Pace
from crawler.fetch.reply import Reply, Validators
from crawler.fetch.robots import Robots

MAX_REDIRECTS = 10
ROBOTS_SECONDS = 3600
PAGE_SECONDS = 10
# arXiv can think for 15 s before it answers.
API_SECONDS = 20
RETRY_SECONDS = (0.5, 1.5)
# A refusal that took this long is not tried again in the same run.
RETRY_WITHIN_SECONDS = 5

SharedTurn = Callable[[str, float, bool], AbstractAsyncContextManager[object]]
"""Given a site, its delay and whether it is an API, waits for its turn among other processes."""
_Get = Callable[[str, Validators], Awaitable[Reply]]


def alone(site: str, delay: float, is_api: bool) -> AbstractAsyncContextManager[object]:
    return nullcontext()


class Fetcher:
    """Makes requests politely. It keeps each site's pace and robots.txt."""

    def __init__(
        self,
        networks: Sequence[Network],
        host_delay: float,
        timeout: float | None = None,
        *,
        contact: str | None = None,
        shared: SharedTurn = alone,
    ) -> None:
        self._connections = Connections(networks, contact)
        self._host_delay, self._shared = host_delay, shared
        self._swept_at = time.monotonic()
        self._page_seconds, self._api_seconds = timeout or PAGE_SECONDS, timeout or API_SECONDS
        self._paces: defaultdict[str, Pace] = defaultdict(Pace)
        self._robots: dict[str, asyncio.Task[Robots]] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._connections.close()

    async def rest(self) -> None:
        """While no request is being made: hang up, and forget what a later one must ask anew."""
        await self._connections.close()
        self._sweep()

    async def page(self, url: str, validators: Validators | None = None) -> Reply:
        """A page, if robots.txt allows each address on the way to it.

        Given the validators of an earlier reply, this one may say only that it is unchanged.
        """
        return await _content(url, self._get_if_allowed, validators or {})

    async def wait_before(self, url: str) -> float:
        """The seconds until it is this page's turn. It raises as `page` does for robots.txt."""
        robots = await self._robots_for(url)
        robots.require_allowed(url)
        return self._paces[urls.site(url)].wait_left(max(robots.delay, self._host_delay))

    async def feed(self, url: str, validators: Validators | None = None) -> Reply:
        """The same for a feed. Subscribing is not crawling, so robots.txt does not apply."""
        return await _content(url, self._get, validators or {})

    async def api(
        self,
        url: str,
        params: Mapping[str, str | int],
        delay: float = 0,
        *,
        headers: Mapping[str, str] | None = None,
        json: object = None,
    ) -> Reply:
        """The reply, of any status, from an endpoint that is built in or set by the operator.

        It may be on a private network, and the headers may hold a key, so no redirect is followed.
        """
        address = f"{url}?{urlencode(params)}" if params else url
        request = Request(address, self._api_seconds, headers or {}, json, trusted=True)
        return await self._send(request, delay)

    async def _get_if_allowed(self, url: str, validators: Validators) -> Reply:
        robots = await self._robots_for(url)
        robots.require_allowed(url)
        return await self._get(url, validators, robots.delay)

    async def _robots_for(self, url: str) -> Robots:
        origin = urls.origin(url)
        if time.monotonic() - self._swept_at > ROBOTS_SECONDS:
            self._sweep()
        if origin not in self._robots:
            self._robots[origin] = asyncio.create_task(self._get_robots(origin))
        # Another run may be waiting for the same answer when this one is cancelled.
        return await asyncio.shield(self._robots[origin])

    def _sweep(self) -> None:
        self._swept_at = time.monotonic()
        self._robots.clear()
        for site in [site for site, pace in self._paces.items() if pace.has_lapsed]:
            del self._paces[site]

    async def _get_robots(self, origin: str) -> Robots:
        try:
            return Robots(await _follow(f"{origin}/robots.txt", self._get, {}))
        except FetchError as error:
            return Robots(error)

    async def _get(self, url: str, validators: Validators, delay: float = 0) -> Reply:
        return await self._send(Request(url, self._page_seconds, validators), delay)

    async def _send(self, request: Request, delay: float) -> Reply:
        """One request, tried again after a dropped connection or a busy server."""
        site, delay = urls.site(request.url), max(delay, self._host_delay)
        pace, pauses = self._paces[site], list(RETRY_SECONDS)
        while True:
            async with pace.turn(delay), self._shared(site, delay, request.trusted):
                given_up_at = time.monotonic() + RETRY_WITHIN_SECONDS
                try:
                    reply = await self._connections.send(request)
                except FetchError as error:
                    if error.kind is not Failure.NETWORK or not pauses:
                        raise
                else:
                    if not reply.is_busy:
                        return reply
                    pace.hold(wait := reply.retry_after(datetime.now(UTC)))
                    if wait > MAX_WAIT_SECONDS or not pauses or time.monotonic() > given_up_at:
                        return reply
            await asyncio.sleep(pauses.pop(0))


async def _content(url: str, get: _Get, validators: Validators) -> Reply:
    reply = await _follow(url, get, validators)
    if not (validators and reply.is_unchanged):
        reply.require_success()
    return reply


async def _follow(url: str, get: _Get, validators: Validators) -> Reply:
    for _ in range(MAX_REDIRECTS + 1):
        reply = await get(url, validators)
        if reply.redirect is None:
            return reply
        target = urls.absolute(reply.redirect, url)
        if target is None:
            raise FetchError(Failure.ADDRESS, "it redirects to something that is no web address")
        url = target
    raise FetchError(Failure.REDIRECTS, f"it redirects more than {MAX_REDIRECTS} times")
