"""Web addresses: which are usable, how they are shown, and when two are the same."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from ada_url import join_url, normalize_url

# Longer ones don't fit a PostgreSQL index entry.
MAX_URL_CHARS = 2000

_TRACKING = re.compile(
    r"((utm|mtm|hsa)_\w+|pk_(campaign|kwd|medium|source)|at_(medium|campaign\w*|custom\d)"
    r"|ns_(campaign|mchannel|source|linkname|fee)|mc_[ce]id|_hs(enc|mi)|wt[._]mc(_id)?|mkt_tok"
    r"|([fg]b?|d|tt|tw|y)clid|msclkid|[gw]braid|gad_source|srsltid|igsh(id)?|_g[al]|ref_src"
    r"|cmpid|ocid|smid|xtor|guccounter|guce_referrer\w*|amp_(js_v|gsa)|usqp|phpsessid|jsessionid)"
    r"(=|$)",
    re.IGNORECASE,
)

_GOOGLE = r"google\.(?:com|(?:com?\.)?[a-z]{2})"
# Each redirector's host and path, and the parameters that may hold its target.
_REDIRECTORS = {
    rf"(news\.|scholar\.)?{_GOOGLE}/(news/|scholar_)?url": ("url", "q"),
    r"(\w+\.)?bing\.com/news/apiclick\.aspx": ("url",),
    r"duckduckgo\.com/l/?": ("uddg",),
    r"(lm?\.)?(facebook|instagram)\.com/(l\.php)?": ("u",),
    r"linkedin\.com/(redir/redirect|safety/go)/?": ("url",),
    r"out\.reddit\.com/\w*": ("url",),
    r"youtube\.com/redirect": ("q",),
    r"\w+\.safelinks\.protection\.outlook\.com/": ("url",),
}
_REDIRECTOR = re.compile("|".join(_REDIRECTORS))
_AMP_CACHE = re.compile(
    rf"(?:{_GOOGLE}/amp|(?:[\w-]+\.)?(?:cdn\.ampproject\.org|bing-amp\.com)/[cv])"
    r"/(s/)?([\w-]+\.[\w.-]+/.*)"
)

# The rest of the host must be a site's name: amp.dev and mobile.co.uk are sites of their own.
_SITE = r"(?!(?:com?|org|net|ac|edu|gov)\.\w\w$)(?=[^.]+\.\D)"
_M_HOST = re.compile(rf"^([a-z]{{2}}\.)?m\.{_SITE}")
_VARIANT_HOST = re.compile(rf"^(?:amp|mobile)\.{_SITE}")
_VARIANT_PATH = re.compile(r"/amp(?=/|$)|\.amp(?=\.html?$|$)")
_VARIANT_PARAMETER = re.compile(
    r"(_|hs_|is_?)?amp(=|=1|=true)?|(output(type)?|format|view|display)=amp(-type)?", re.IGNORECASE
)
# A slug of four words or a long number. Elsewhere, as in /tags/amp, "amp" may be the subject.
_STORY = re.compile(r"[^/-]-[^/-]+-[^/-]+-[^/-]|\d{6}|/20\d\d/\d\d/\d\d/")
# As a rule these say where the reader came from, but on some sites they choose the page.
_DOUBTFUL_PARAMETER = re.compile(r"(ref|referrer|source|src|from|via|share|rss|m|mobile)(=.*)?")
_NORMAL = re.compile(r"([^:]+)://(?:[^/]*@)?([^/]*)([^?#]*)\??([^#]*)(#.+)?")
_PORT = re.compile(r":\d+$")
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")


class _Parts(NamedTuple):
    scheme: str
    host: str
    """With any port."""
    path: str
    query: str
    fragment: str


def absolute(url: str, base: str | None = None) -> str | None:
    """The address as a browser would request it, or None if it is no http(s) address."""
    try:
        found = normalize_url(url) if base is None else join_url(base, url)
    except ValueError:
        return None
    return found if found.startswith(("http:", "https:")) and len(found) <= MAX_URL_CHARS else None


def as_typed(typed: str) -> str | None:
    """The same for an address whose `https://` may have been left out."""
    return absolute(typed if "://" in typed else f"https://{typed}")


def clean(url: str) -> str:
    """An absolute address without wrappers, credentials, tracking or a place in the page."""
    scheme, host, path, query, route = _cleaned(url)
    return f"{scheme}://{host}{path}{query and '?'}{query}{route}"


def key(url: str) -> str:
    """The canonical form of an absolute address: equal for all spellings of one page.

    AMP and mobile variants are undone here and not in `clean`: the result may not be fetchable.
    """
    return _key(_cleaned(url), loose=False)


def loose_key(url: str) -> str:
    """Equal for addresses that are probably one page. Their content has to confirm it."""
    return _key(_cleaned(url), loose=True)


def part_key(url: str) -> str:
    """The key of a place in a page, where the place is a document of its own."""
    return key(url).partition("#")[0] + _parts(url).fragment


def origin(url: str) -> str:
    parts = _parts(url)
    return f"{parts.scheme}://{parts.host}"


def site(url: str) -> str:
    """The name of an absolute address's site, as people say it."""
    return _without_www(_PORT.sub("", _parts(url).host))


def is_front_page(url: str) -> bool:
    parts = _cleaned(url)
    return parts.path == "/" and not parts.query and not parts.fragment


@lru_cache(1000)
def _parts(url: str) -> _Parts:
    """Once normalised, an address splits simply, and far quicker than through ada's fields."""
    found = _NORMAL.match(normalize_url(url))
    if found is None:
        raise ValueError(f"{url!r} has no host")
    return _Parts(*found.groups(""))


def _cleaned(url: str) -> _Parts:
    parts = _parts(url)
    while target := _target(parts):
        parts = _parts(target)
    kept = [pair for pair in parts.query.split("&") if pair and not _TRACKING.match(pair)]
    # In a single-page application the fragment chooses the page.
    route = parts.fragment if parts.fragment.startswith(("#!", "#/")) else ""
    return _Parts(*parts[:3], "&".join(kept), route)


def _target(wrapper: _Parts) -> str | None:
    """The web address that a redirector or an AMP cache stands for."""
    page = _without_www(wrapper.host) + wrapper.path
    if cached := _AMP_CACHE.fullmatch(page):
        return absolute(f"{'https' if cached[1] else 'http'}://{cached[2]}?{wrapper.query}")
    if not _REDIRECTOR.fullmatch(page):
        return None
    names = next(names for pattern, names in _REDIRECTORS.items() if re.fullmatch(pattern, page))
    # Not parse_qs, which would turn a plus sign in the target into a space.
    pairs = (pair.partition("=") for pair in wrapper.query.split("&"))
    targets = (absolute(unquote(value)) for name, _, value in pairs if name in names)
    return next(filter(None, targets), None)


def _key(parts: _Parts, *, loose: bool) -> str:
    host = _without_www(parts.host)
    path, query, route = (_ESCAPE.sub(_normal_escape, part) for part in parts[2:])
    path = path.partition(";jsessionid=")[0].rstrip("/")
    pairs = [pair for pair in query.split("&") if not _VARIANT_PARAMETER.fullmatch(pair)]
    if path:
        host = _M_HOST.sub(r"\1", host)
    if loose or _STORY.search(path):
        host, path = _VARIANT_HOST.sub("", host), _VARIANT_PATH.sub("", path)
    if loose:
        pairs = [pair for pair in pairs if not _DOUBTFUL_PARAMETER.fullmatch(pair)]
    query = "&".join(sorted(pairs))
    return f"{host}{path}?{query}{route}" if query else f"{host}{path}{route}"


def _without_www(host: str) -> str:
    return host.removeprefix("www.")


def _normal_escape(escape: re.Match[str]) -> str:
    character = chr(int(escape[0][1:], 16))
    unreserved = character.isascii() and (character.isalnum() or character in "-._~")
    return character if unreserved else escape[0].upper()
