"""Keeps a digest on disk."""

from pathlib import Path

from nightsift.digest.render import html_part
from nightsift.errors import SendError


def save(message: bytes, folder: Path, name: str) -> Path:
    """Write the mail, and beside it its HTML for a browser. Returns the latter's path."""
    page = folder / f"{name}.html"
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        page.with_suffix(".eml").write_bytes(message)
        page.write_text(html_part(message), "utf-8")
    except OSError as error:
        raise SendError(f"{folder} can't be written ({error.strerror}); check the disk") from error
    return page
