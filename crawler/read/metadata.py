"""What a page says about itself."""

import re
from datetime import date

from selectolax.lexbor import LexborHTMLParser

from crawler import text, urls
from crawler.dates import parse_date

_DATE_NAMES = (
    "article:published_time",
    "citation_publication_date",
    "citation_date",
    "datepublished",
    "dc.date.issued",
    "dc.date",
    "date",
)
_LINKED_DATA_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]+)"')


class Metadata:
    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree
        self._meta: dict[str, str] = {}
        for node in tree.css("meta[content]"):
            tag = node.attributes
            name = tag.get("property") or tag.get("name") or tag.get("itemprop") or ""
            self._meta.setdefault(name.lower(), tag["content"] or "")

    def title(self) -> str:
        """The headline, without the site's name where the page lets the two be told apart."""
        tab = self._tree.css_first("title:not(svg title)")
        stated = text.title(
            self._meta.get("citation_title")
            or self._meta.get("og:title")
            or (tab.text() if tab else "")
        )
        headings = [text.title(node.text()) for node in self._tree.css("h1")[:10]]
        if not stated:
            return next(filter(None, headings), "")
        for heading in headings:
            if len(heading) > 0.4 * len(stated) and _is_part(heading, stated):
                return heading
        site = re.escape(text.title(self._meta.get("og:site_name", "")))
        return re.sub(rf" [|·–—-] {site}$", "", stated)

    def description(self) -> str:
        return self._meta.get("description") or self._meta.get("og:description", "")

    def keywords(self) -> str:
        return self._meta.get("citation_keywords") or self._meta.get("keywords", "")

    def published(self) -> date | None:
        stated = [self._meta.get(name) for name in _DATE_NAMES]
        for script in self._tree.css('script[type="application/ld+json"]'):
            stated += _LINKED_DATA_DATE.findall(script.text())
        times = self._tree.css("time[datetime]")
        # Among several, nothing says which one dates the page.
        if len(times) == 1:
            stated.append(times[0].attributes["datetime"])
        return next(filter(None, map(parse_date, stated)), None)

    def canonical(self, url: str | None) -> str | None:
        """The page's own name for itself. It can't name another site's page, or the front page."""
        link = self._tree.css_first('link[rel="canonical"][href]')
        named = urls.absolute(link.attributes["href"] or "", url) if link else None
        if named is None or urls.is_front_page(named):
            return None
        return urls.clean(named) if url is None or urls.site(named) == urls.site(url) else None


def _is_part(heading: str, title: str) -> bool:
    """Whether the title is the heading with something set off before or after it."""
    quoted = re.escape(heading)
    return re.search(rf"^{quoted} [|·–—-] | [|·] {quoted}$", title) is not None
