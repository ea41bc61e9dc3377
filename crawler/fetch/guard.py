"""Keeps requests that others can aim, such as search results, off private networks."""

import asyncio
import socket
import ssl
from collections.abc import Iterable, Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

import httpcore
import httpx

from crawler.errors import Failure, FetchError
from crawler.fetch.stream import Stream

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network

# These carry an IPv4 address in their last 32 bits: mapped, compatible, translated and NAT64.
_IPV4_CARRIERS = tuple(
    map(IPv6Network, ("::ffff:0:0/96", "::/96", "::ffff:0:0:0/96", "64:ff9b::/96"))
)
_GLOBAL_UNICAST = IPv6Network("2000::/3")
_LOCAL_SUFFIXES = (".localhost", ".local", ".internal", ".lan", ".corp", ".home.arpa")


def is_allowed(address: Address, networks: Sequence[Network]) -> bool:
    """Whether an address is global, or in one of the networks that the operator allows."""
    if any(address in network for network in networks):
        return True
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast
    if any(address in carrier for carrier in _IPV4_CARRIERS):
        return is_allowed(IPv4Address(int(address) & 0xFFFFFFFF), networks)
    if address.sixtofour:
        return is_allowed(address.sixtofour, networks)
    return address.is_global and address in _GLOBAL_UNICAST


def is_local_name(host: str) -> bool:
    name = host.rstrip(".")
    return "." not in name or name.endswith(_LOCAL_SUFFIXES)


async def vet_for_proxy(host: str, networks: Sequence[Network]) -> None:
    """Refuse a target before a proxy is asked for it. The proxy may dial any of its addresses."""
    try:
        addresses = await _resolve(host)
    except FetchError:
        # Behind a proxy, public names often resolve only there.
        if is_local_name(host):
            raise _refusal(host) from None
        return
    if not all(is_allowed(address, networks) for address in addresses):
        raise _refusal(host)


class GuardedTransport(httpx.AsyncHTTPTransport):
    """A direct transport that dials only allowed addresses."""

    def __init__(self, tls: ssl.SSLContext, networks: Sequence[Network]) -> None:
        # httpx takes no network backend. Its own pool is never built, so if it renames this
        # attribute, requests fail rather than go out unguarded.
        self._pool = httpcore.AsyncConnectionPool(
            ssl_context=tls, keepalive_expiry=5, network_backend=_Dialler(networks)
        )


class _Dialler(httpcore.AsyncNetworkBackend):
    """Resolves a name once and dials what it vetted, so a second answer can't differ."""

    def __init__(self, networks: Sequence[Network]) -> None:
        self._networks = networks

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        failure: Exception = _refusal(host)
        for address in await _resolve(host):
            if is_allowed(address, self._networks):
                try:
                    return await Stream.dial(str(address), port, timeout)
                except (httpcore.ConnectError, httpcore.ConnectTimeout) as error:
                    failure = error
        raise failure


async def _resolve(host: str) -> list[Address]:
    """A host's addresses, IPv4 first: a broken IPv6 route would cost a time-out each time."""
    with suppress(ValueError):
        return [ip_address(host)]
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise FetchError(Failure.NETWORK, f"the name {host} was not found") from error
    addresses = dict.fromkeys(ip_address(entry[4][0]) for entry in found)
    return sorted(addresses, key=lambda address: address.version)


def _refusal(host: str) -> FetchError:
    return FetchError(
        Failure.ADDRESS,
        f"{host} is not a public address; to allow it, add its network to NIGHTSIFT_ALLOW_NETWORKS",
    )
