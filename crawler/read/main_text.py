"""Finds a page's main text: the element where prose gathers, less the furniture in it.

The constants were tuned on one half of the pages of the reading benchmark.
"""

import re
from collections import defaultdict

from crawler.read.furniture import content_blocks
from crawler.read.layout import Block, Box, Layout, chars_in, prose_in

# A paragraph's weight for its own element and for each ancestor in turn.
_DECAY = (1.0, 1.0, 0.65, 0.45, 0.3, 0.2)
# Forums and shops spread their text over many elements. Where the densest holds less than this
# share of the prose, all is taken; a page that calls itself an article gets more trust.
_MIN_SHARE = 0.7
_MIN_ARTICLE_SHARE = 0.3
_MIN_OPENING_SHARE = 0.3
_MIN_LEAD_WEIGHT = 80
_MAX_LEAD_BLOCKS = 2
_MAX_LINK_SHARE = 0.7
_LISTING_LINK_SHARE = 0.5
_MIN_PROSE = 300
_SENTENCE_END = re.compile(r"[.!?。！？][\"”»)]?$")


def main_blocks(layout: Layout, headline: Block | None, *, is_article: bool) -> list[Block]:
    content = content_blocks(layout)
    chosen = _densest(content, headline)
    share = _MIN_ARTICLE_SHARE if is_article else _MIN_SHARE
    if prose_in(chosen) <= share * prose_in(content) or _is_bare_listing(content):
        chosen = _without_repeats(content)
    if not _is_listing(chosen):
        chosen = [block for block in chosen if not _is_link(block)]
    while chosen and chosen[-1].is_heading:
        chosen.pop()
    return chosen or content


def _densest(content: list[Block], headline: Block | None) -> list[Block]:
    """The blocks of the best element, after any lead between it and the headline."""
    scores = _scores(content)
    if not scores:
        return []
    best = max(scores, key=lambda box: (scores[box], box.end - box.start))
    body = [block for block in content if best.start <= block.at < best.end]
    opening = [block for block in content if headline and headline.at < block.at < best.start]
    if prose_in(opening) > _MIN_OPENING_SHARE * prose_in(body):
        return opening + body
    lead = [block for block in opening if block.weight >= _MIN_LEAD_WEIGHT]
    return lead[:_MAX_LEAD_BLOCKS] + body


def _without_repeats(blocks: list[Block]) -> list[Block]:
    """Such pages hold a copy for each screen size, and replies quote each other."""
    first = {block.text: block for block in reversed(blocks)}
    return [block for block in blocks if not block.weight or first[block.text] is block]


def _is_bare_listing(blocks: list[Block]) -> bool:
    return prose_in(blocks) < _MIN_PROSE and _is_listing(blocks)


def _scores(content: list[Block]) -> dict[Box, float]:
    scores: dict[Box, float] = defaultdict(float)
    for block in content:
        box: Box | None = block.box
        for share in _DECAY:
            if box is None or not block.weight:
                break
            scores[box] += share * block.weight
            # An element that only wraps another is no step away from the text.
            span = (box.start, box.end)
            while box and (box.start, box.end) == span:
                box = box.parent
    return scores


def _is_listing(blocks: list[Block]) -> bool:
    return sum(len(block.linked) for block in blocks) > _LISTING_LINK_SHARE * chars_in(blocks)


def _is_link(block: Block) -> bool:
    mostly_linked = len(block.linked) >= _MAX_LINK_SHARE * len(block.text)
    return mostly_linked and not (block.text != block.linked and _SENTENCE_END.search(block.text))
