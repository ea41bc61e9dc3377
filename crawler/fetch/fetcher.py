"""The three kinds of request that the crawler makes: for a page, a feed and an API."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Self
from urllib.parse import urlencode

from ada_url import URL

from crawler import urls
from crawler.errors import Failure, FetchError
from crawler.fetch.connections import Connections
from crawler.fetch.guard import Network
from crawler.fetch.pace import MAX_WAIT_SECONDS, Pace
from crawler.fetch.reply import Reply
from crawler.fetch.robots import Robots

MAX_REDIRECTS = 10
REQUEST_SECONDS = 30
RETRY_SECONDS = (0.5, 1.5)


class Fetcher:
    """Makes requests politely. It keeps each site's pace and robots.txt for as long as it lives."""

    def __init__(
        self, networks: Sequence[Network], host_delay: float, timeout: float = REQUEST_SECONDS
    ) -> None:
        self._connections = Connections(networks, timeout)
        self._host_delay = host_delay
        self._paces: defaultdict[str, Pace] = defaultdict(Pace)
        self._robots: dict[str, asyncio.Task[Robots]] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._connections.close()

    async def page(self, url: str) -> Reply:
        """A page, if robots.txt allows each address on the way to it."""
        reply = await _follow(url, self._get_if_allowed)
        reply.require_success()
        return reply

    async def feed(self, url: str) -> Reply:
        """A feed. Subscribing is not crawling, so robots.txt does not apply."""
        reply = await _follow(url, self._get)
        reply.require_success()
        return reply

    async def api(self, url: str, params: Mapping[str, str | int], delay: float = 0) -> Reply:
        """The reply, of any status, from an endpoint that is built in or set by the operator.

        It may be on a private network, so no redirect is followed.
        """
        return await self._get(f"{url}?{urlencode(params)}", delay, trusted=True)

    async def _get_if_allowed(self, url: str) -> Reply:
        origin = URL(url).origin
        if origin not in self._robots:
            self._robots[origin] = asyncio.create_task(self._get_robots(origin))
        robots = await self._robots[origin]
        robots.require_allowed(url)
        return await self._get(url, robots.delay)

    async def _get_robots(self, origin: str) -> Robots:
        try:
            return Robots(await _follow(f"{origin}/robots.txt", self._get))
        except FetchError as error:
            return Robots(error)

    async def _get(self, url: str, delay: float = 0, *, trusted: bool = False) -> Reply:
        """One address, tried again after a dropped connection or a busy server."""
        for pause in RETRY_SECONDS:
            try:
                reply = await self._get_in_turn(url, delay, trusted)
            except FetchError as error:
                if error.kind is not Failure.NETWORK:
                    raise
            else:
                if not reply.is_busy or reply.retry_after(datetime.now(UTC)) > MAX_WAIT_SECONDS:
                    return reply
            await asyncio.sleep(pause)
        return await self._get_in_turn(url, delay, trusted)

    async def _get_in_turn(self, url: str, delay: float, trusted: bool) -> Reply:
        pace = self._paces[urls.site(url)]
        async with pace.turn(max(delay, self._host_delay)):
            reply = await self._connections.get(url, trusted=trusted)
            if reply.is_busy:
                pace.hold(reply.retry_after(datetime.now(UTC)))
            return reply


async def _follow(url: str, get: Callable[[str], Awaitable[Reply]]) -> Reply:
    for _ in range(MAX_REDIRECTS + 1):
        reply = await get(url)
        if reply.redirect is None:
            return reply
        target = urls.absolute(reply.redirect, url)
        if target is None:
            raise FetchError(Failure.ADDRESS, "it redirects to something that is no web address")
        url = target
    raise FetchError(Failure.REDIRECTS, f"it redirects more than {MAX_REDIRECTS} times")
