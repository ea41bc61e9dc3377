"""Finds a page's main text: the element where prose gathers, less the furniture in it."""

import re
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser

from crawler.read.layout import Block, Box, Layout, flatten

_NEVER_TEXT = [
    "script", "style", "noscript", "template", "svg", "iframe", "object", "canvas", "video",
    "audio", "select", "textarea", "button", "dialog", "rt",
]  # fmt: skip
_FURNITURE_TAGS = {"nav", "aside", "footer", "header", "form", "figure", "figcaption", "menu"}
_FURNITURE_NAMES = re.compile(
    r"(?<![a-z])(?:nav|navbar|navigation|menu|sidebar|footer|breadcrumbs?|comments?|share|sharing"
    r"|social|related|recommended|promo|newsletter|subscribe|signup|cookies?|consent|banner|ads?"
    r"|advert\w*|sponsored|popup|modal|widget|byline|author|caption|credit|tags|meta|pagination"
    r"|complementary|contentinfo|hidden)(?![a-z])"
)
_HIDDEN_STYLE = re.compile(r"display:\s*none")
# A paragraph's weight for its own element and for each ancestor in turn.
_DECAY = (1.0, 1.0, 0.65, 0.45, 0.3, 0.2)
_LABEL_CHARS = 25
_MIN_SHARE = 0.3


def main_blocks(tree: LexborHTMLParser) -> list[Block]:
    """The main text. This strips the tree, so read its metadata first."""
    tree.strip_tags(_NEVER_TEXT, recursive=True)
    if tree.body is None:
        return []
    layout = flatten(tree.body)
    content = _without_furniture(layout)
    best = _densest(layout, content)
    chosen = [block for at, block in content.items() if best.start <= at < best.end]
    # Forums and listings spread their text over many elements, so no one of them holds it.
    if _prose(chosen) < _MIN_SHARE * _prose(list(content.values())):
        chosen = list(content.values())
    kept = [block for block in chosen if block.prose_chars > 0.3 * len(block.text)]
    return kept or layout.blocks


def _without_furniture(layout: Layout) -> dict[int, Block]:
    before = [0, *accumulate(map(_weight, layout.blocks))]
    content = dict(enumerate(layout.blocks))
    removed_to = 0
    for box in layout.boxes[1:]:
        if box.end <= max(removed_to, box.start):
            continue
        # A wrapper of most of the page is no furniture, whatever it is called.
        if before[box.end] - before[box.start] <= 0.6 * before[-1] and _is_furniture(box):
            for at in range(box.start, box.end):
                del content[at]
            removed_to = box.end
    return content


def _is_furniture(box: Box) -> bool:
    if box.tag in _FURNITURE_TAGS:
        return True
    attributes = box.node.attributes
    if not attributes or box.tag in ("article", "main"):
        return False
    if "hidden" in attributes or _HIDDEN_STYLE.search(attributes.get("style") or ""):
        return True
    names = f"{attributes.get('class')} {attributes.get('id')} {attributes.get('role')}"
    return _FURNITURE_NAMES.search(names.lower()) is not None


def _densest(layout: Layout, content: dict[int, Block]) -> Box:
    for block in content.values():
        weight = _weight(block)
        box: Box | None = block.box
        for share in _DECAY:
            if box is None or not weight:
                break
            box.score += share * weight
            # An element that only wraps another is no step away from the text.
            span = (box.start, box.end)
            for _ in range(10):
                box = box.parent
                if box is None or (box.start, box.end) != span:
                    break
    return max(layout.boxes, key=lambda box: box.score)


def _weight(block: Block) -> int:
    return max(0, block.prose_chars - _LABEL_CHARS)


def _prose(blocks: list[Block]) -> int:
    return sum(map(_weight, blocks))
