"""What surrounds a page's content: menus, banners, comments and the like."""

import re
from functools import lru_cache
from itertools import accumulate

from crawler.read.layout import Block, Box, Layout

_TAGS = frozenset({
    "nav", "aside", "footer", "header", "form", "figure", "figcaption", "menu", "noscript",
    "dialog",
})  # fmt: skip
_WORDS = frozenset({
    "ad", "ads", "advert", "advertisement", "advertising", "author", "banner", "breadcrumb",
    "breadcrumbs", "byline", "caption", "comment", "comments", "complementary", "contentinfo",
    "credit", "dialog", "footer", "footnotes", "menu", "meta", "modal", "nav", "navbar",
    "navigation", "newsletter", "pagination", "popup", "promo", "recommended", "related", "share",
    "sharing", "sidebar", "signup", "social", "sponsored", "subscribe", "tags",
})  # fmt: skip
_CONSENT = re.compile(r"cookie|consent|gdpr|onetrust|didomi|usercentrics", re.IGNORECASE)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Such a class tells of the element's state, topic or neighbours, not of what it is.
_QUALIFIER = re.compile(r"(?:has|with|no|is|tag|category)[-_]|.*[:\[]|.*embed")
# Only as whole names: page builders call everything a kind of widget.
_WHOLE_NAMES = frozenset(
    {"widget", "hidden", "hide", "sr-only", "visually-hidden", "screen-reader-text"}
)
_HIDING_STYLE = re.compile(r"display:\s*none")
# A wrapper of more of the prose than this is no furniture, whatever it is called.
_MAX_SHARE = 0.7


def content_blocks(layout: Layout) -> list[Block]:
    """The blocks outside the furniture."""
    before = [0, *accumulate(block.weight for block in layout.blocks)]
    kept = []
    rest = len(layout.blocks)
    for box in reversed(layout.boxes[:-1]):
        if box.start >= rest or not _is_furniture(box):
            continue
        if before[box.end] - before[box.start] <= _MAX_SHARE * before[-1] or _is_consent(box):
            kept.append(layout.blocks[box.end : rest])
            rest = box.start
    return layout.blocks[:rest] + [block for run in reversed(kept) for block in run]


def _is_consent(box: Box) -> bool:
    """Such forms can be far longer than the page behind them."""
    return bool(_CONSENT.search(box.names)) and box.node.css_first("h1, main, article") is None


def _is_furniture(box: Box) -> bool:
    if box.tag in _TAGS:
        return box.tag != "figure" or box.node.css_first("table, blockquote, pre") is None
    said = box.node.attributes
    if not said or box.tag in ("article", "main"):
        return False
    if "hidden" in said or ("style" in said and _HIDING_STYLE.search(said["style"] or "")):
        return True
    return _has_furniture_name(said.get("class"), said.get("id"), said.get("role"))


@lru_cache(maxsize=20_000)
def _has_furniture_name(*listed: str | None) -> bool:
    return any(map(_names_furniture, " ".join(filter(None, listed)).split()))


@lru_cache(maxsize=20_000)
def _names_furniture(name: str) -> bool:
    if _QUALIFIER.match(name):
        return False
    words = map(str.lower, _WORD.findall(name))
    return name in _WHOLE_NAMES or not _WORDS.isdisjoint(words) or bool(_CONSENT.search(name))
