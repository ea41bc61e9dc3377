"""A connection on asyncio's own streams, at a fraction of the cost of httpcore's through AnyIO.

Reads and writes have no time-outs of their own: the exchange as a whole has.
"""

import asyncio
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from typing import Any, Self

import httpcore

_BUFFER_BYTES = 2**18


class _Reader(asyncio.StreamReader):
    unread = 0

    def feed_data(self, data: Any) -> None:
        self.unread += len(data)
        super().feed_data(data)


class Stream(httpcore.AsyncNetworkStream):
    """Nothing is read until TLS is up or a request is out, so no plain bytes pass for a reply."""

    def __init__(self, connected: socket.socket) -> None:
        self._socket, self._reader = connected, _Reader(_BUFFER_BYTES)
        self._transport: asyncio.Transport | None = None

    @classmethod
    async def dial(cls, address: str, port: int, timeout: float | None) -> Self:
        async with _connecting(timeout):
            with ExitStack() as on_failure:
                family = socket.AF_INET6 if ":" in address else socket.AF_INET
                made = on_failure.enter_context(socket.socket(family, proto=socket.IPPROTO_TCP))
                made.setblocking(False)
                await asyncio.get_running_loop().sock_connect(made, (address, port))
                on_failure.pop_all()
        return cls(made)

    async def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> Self:
        async with _connecting(timeout):
            await self._open(ssl_context, server_hostname)
        return self

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:
        """A failure shows in the next read."""
        (self._transport or await self._open()).write(buffer)

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        try:
            data = await self._reader.read(max_bytes)
        except OSError as error:
            raise httpcore.ReadError(error) from error
        self._reader.unread -= len(data)
        return data

    async def aclose(self) -> None:
        if self._transport is None:
            self._socket.close()
        else:
            self._transport.abort()

    def get_extra_info(self, info: str) -> object:
        """httpcore does not use an idle connection again if it has become readable."""
        if self._transport and info == "is_readable":
            return self._reader.unread or self._reader.at_eof() or self._transport.is_closing()
        return self._transport and self._transport.get_extra_info(info)

    async def _open(
        self, tls: ssl.SSLContext | None = None, host: str | None = None
    ) -> asyncio.Transport:
        self._transport, _ = await asyncio.get_running_loop().create_connection(
            lambda: asyncio.StreamReaderProtocol(self._reader),
            sock=self._socket,
            ssl=tls,
            server_hostname=host,
        )
        return self._transport


@asynccontextmanager
async def _connecting(timeout: float | None) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(timeout):
            yield
    except TimeoutError as error:
        raise httpcore.ConnectTimeout(error) from error
    except OSError as error:
        raise httpcore.ConnectError(error) from error
