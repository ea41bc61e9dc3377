"""Web addresses: which are usable, how they are shown, and when two are the same."""

import re
from urllib.parse import urlsplit

from ada_url import URL

# Longer ones don't fit a PostgreSQL index entry.
MAX_URL_CHARS = 2000

_TRACKING = re.compile(
    r"(utm_\w+|mc_[ce]id|[fg]b?clid|dclid|[gw]braid|msclkid|yclid|igshid|_hs(enc|mi)|_ga"
    r"|mkt_tok|ref_src|wt\.mc_id|at_(medium|campaign)|phpsessid|jsessionid)(=|$)",
    re.IGNORECASE,
)
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")


def absolute(url: str, base: str | None = None) -> str | None:
    """The address as a browser would request it, or None if it is no http(s) address."""
    try:
        parsed = URL(url, base)
    except ValueError:
        return None
    usable = parsed.protocol in ("http:", "https:") and len(parsed.href) <= MAX_URL_CHARS
    return parsed.href if usable else None


def clean(url: str) -> str:
    """An absolute address without credentials, tracking parameters or a place in the page."""
    parsed = URL(url)
    kept = [pair for pair in parsed.search[1:].split("&") if pair and not _TRACKING.match(pair)]
    query = "?" + "&".join(kept) if kept else ""
    # In a single-page application the fragment chooses the page.
    route = parsed.hash if parsed.hash.startswith(("#!", "#/")) else ""
    return f"{parsed.origin}{parsed.pathname}{query}{route}"


def key(url: str) -> str:
    """The canonical form of an absolute address: equal for all spellings of one page."""
    parsed = URL(clean(url))
    query = "&".join(sorted(parsed.search[1:].split("&")))
    page = f"{_without_www(parsed.host)}{parsed.pathname.rstrip('/')}"
    spelled = f"{page}?{query}{parsed.hash}" if query else page + parsed.hash
    return _ESCAPE.sub(_normal_escape, spelled)


def part_key(url: str) -> str:
    """The key of a place in a page, where the place is a document of its own."""
    return key(url).partition("#")[0] + URL(url).hash


def site(url: str) -> str:
    """The name of an absolute address's site, as people say it."""
    return _without_www(URL(url).hostname)


def is_front_page(url: str) -> bool:
    parts = urlsplit(clean(url))
    return parts.path == "/" and not parts.query and not parts.fragment


def _without_www(host: str) -> str:
    return host.removeprefix("www.")


def _normal_escape(escape: re.Match[str]) -> str:
    character = chr(int(escape[0][1:], 16))
    unreserved = character.isascii() and (character.isalnum() or character in "-._~")
    return character if unreserved else escape[0].upper()
