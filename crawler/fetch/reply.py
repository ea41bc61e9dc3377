"""An HTTP reply, read within a size limit."""

import asyncio
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx

from crawler.errors import Failure, FetchError

MAX_BODY_BYTES = 20_000_000
# A body has this long, and a second more for each so many bytes that it brings.
GRACE_SECONDS, MIN_BYTES_PER_SECOND = 4, 50_000
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS

Validators = Mapping[str, str]
"""The headers with which a request asks for a page only if it has changed."""


@dataclass(frozen=True)
class Reply:
    url: str
    status: int
    headers: httpx.Headers
    body: bytes

    @property
    def status_line(self) -> str:
        return f"HTTP {self.status} {httpx.codes.get_reason_phrase(self.status)}".strip()

    @property
    def redirect(self) -> str | None:
        return self.headers.get("location") if self.status in (301, 302, 303, 307, 308) else None

    @property
    def is_busy(self) -> bool:
        """Whether the same request may well succeed later."""
        return self.status in (408, 429, 500, 502, 503, 504)

    @property
    def is_unchanged(self) -> bool:
        return self.status == 304

    @property
    def validators(self) -> dict[str, str]:
        found = {"If-None-Match": self.headers.get("etag", "")}
        modified = self.headers.get("last-modified", "")
        # A page that changed within the second it was sent may have changed again in that second.
        if modified != self.headers.get("date"):
            found["If-Modified-Since"] = modified
        return {
            name: value
            for name, value in found.items()
            if 0 < len(value) < 500 and value.isascii() and value.isprintable()
        }

    def require_success(self) -> None:
        if self.status != 200:
            kind = Failure.BUSY if self.is_busy else Failure.STATUS
            raise FetchError(kind, f"the server answered {self.status_line}")

    def retry_after(self, now: datetime) -> float:
        """The seconds that the server asks for, or 0."""
        value = self.headers.get("retry-after", "").strip()
        if value.isdecimal():
            return float(value)
        try:
            moment = parsedate_to_datetime(value)
        except (ValueError, OverflowError):
            return 0
        return max(0, (moment.replace(tzinfo=moment.tzinfo or UTC) - now).total_seconds())


async def read_body(response: httpx.Response, seconds: float) -> bytes:
    """The decompressed body. httpx's own decoder would inflate a bomb before we saw its size."""
    try:
        async with asyncio.timeout(seconds):
            body = await _receive(response)
    except TimeoutError as error:
        raise FetchError(Failure.TIMEOUT, "the server took too long to send it") from error
    encoding = response.headers.get("content-encoding", "").strip().lower()
    if encoding in ("br", "zstd"):
        raise FetchError(Failure.BODY, f"the reply is compressed with {encoding}, unasked")
    if encoding not in ("gzip", "x-gzip", "deflate"):
        return bytes(body)
    try:
        inflated = zlib.decompressobj(_GZIP_OR_ZLIB).decompress(body, MAX_BODY_BYTES + 1)
    except zlib.error as error:
        raise FetchError(Failure.BODY, "the reply's compression is broken") from error
    _check_size(inflated)
    return inflated


async def _receive(response: httpx.Response) -> bytearray:
    body = bytearray()
    due = asyncio.get_running_loop().time() + GRACE_SECONDS
    async with asyncio.timeout_at(due) as deadline:
        async for chunk in response.aiter_raw():
            body += chunk
            _check_size(body)
            if not deadline.expired():
                deadline.reschedule(due + len(body) / MIN_BYTES_PER_SECOND)
    return body


def _check_size(body: bytes | bytearray) -> None:
    if len(body) > MAX_BODY_BYTES:
        raise FetchError(Failure.BODY, f"the reply is over {MAX_BODY_BYTES // 10**6} MB")
