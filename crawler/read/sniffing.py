"""What a file or reply is, by its first bytes."""


def opening(data: bytes) -> bytes:
    """The start in lower case, alike in ASCII, UTF-8 and UTF-16, without leading space."""
    return data[:1024].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n").lower()


def is_html(data: bytes) -> bool:
    return opening(data).startswith((b"<!doctype html", b"<html"))


def is_pdf(data: bytes) -> bool:
    """Servers put stray output before the header, and PDF readers put up with that."""
    start = opening(data)
    return start.startswith(b"%pdf-") or (b"%pdf-" in start and b"%%EOF" in data[-8:])
