"""The feed that a page names for its site."""

import re

from selectolax.lexbor import LexborHTMLParser

from crawler import urls

_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json")
_COMMENTS = re.compile(
    r"\b(?:[ck]omment(?:s|are|aires?|i)?|coment[aá]rios|reacties|komentarze)\b|коммент|コメント|评论",
    re.IGNORECASE,
)


def site_feed(tree: LexborHTMLParser, url: str | None, base: str | None) -> str | None:
    """The first that is not for comments. One below the page's own address is about that page."""
    for link in tree.css("link[rel~=alternate i][type][href]"):
        href, kind, title = (link.attrs.sget(name).strip() for name in ("href", "type", "title"))
        if href and kind.lower().startswith(_TYPES) and not _COMMENTS.search(f"{href} {title}"):
            feed = urls.absolute(href, base or url)
            if feed and not (url and _is_below(feed, url)):
                return feed
    return None


def _is_below(feed: str, page: str) -> bool:
    return not urls.is_front_page(page) and feed.startswith(f"{page.rstrip('/')}/")
