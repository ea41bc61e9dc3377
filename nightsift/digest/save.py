"""Keeps a digest on disk."""

from email import message_from_bytes, policy
from pathlib import Path

from nightsift.errors import SendError


def save(message: bytes, folder: Path, name: str) -> Path:
    """Write the mail, and beside it its HTML for a browser. Returns the latter's path."""
    parts = message_from_bytes(message, policy=policy.default).walk()
    html = next(part for part in parts if part.get_content_type() == "text/html")
    page = folder / f"{name}.html"
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        page.with_suffix(".eml").write_bytes(message)
        page.write_text(html.get_content(), "utf-8")
    except OSError as error:
        raise SendError(f"{folder} can't be written ({error.strerror}); check the disk") from error
    return page
