"""An HTTP reply, read within a size limit."""

import zlib
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx

from crawler.errors import Failure, FetchError

MAX_BODY_BYTES = 20_000_000
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS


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


async def read_body(response: httpx.Response) -> bytes:
    """The decompressed body. httpx's own decoder would inflate a bomb before we saw its size."""
    body = bytearray()
    async for chunk in response.aiter_raw():
        body += chunk
        _check_size(body)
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


def _check_size(body: bytes | bytearray) -> None:
    if len(body) > MAX_BODY_BYTES:
        raise FetchError(Failure.BODY, f"the reply is over {MAX_BODY_BYTES // 10**6} MB")
