"""Recognises pages that stand in for the content: challenges, consent forms, not-founds, paywalls.

An article may quote any wall, so a phrase counts only on a page with little else to read.
"""

import re
from collections.abc import Iterable

from crawler.read import wall_phrases as phrases
from crawler.read.furniture import content_blocks
from crawler.read.layout import Block, Layout, chars_in, prose_in
from crawler.read.metadata import Metadata

# Set on the walls, and on one half of the pages, of the reading benchmark.
_MAX_BARE_CHARS = 60
_MAX_MESSAGE_CHARS = 700
_MESSAGE_BLOCKS = 20
_OPENING_CHARS = 150
_MAX_NOTICE_CHARS = 1500
_MAX_CONSENT_CHARS = 4000
_MAX_TEASER_CHARS = 2000
_MAX_PAID_CHARS = 5000
_MAX_GATE_CHARS = 300
_GATE_REACH = 15
_TITLE_PARTS = re.compile(r" [|·–—-] |[|_]")
_POLITENESS = re.compile(r"\b(?:oops|sorry|please|bitte)\b|[^\w' -]")
_CHALLENGE_MARKUP = re.compile(
    r"captcha-delivery|px-captcha|_incapsula_resource|awswaf|_cf_chl|cf-turnstile|h-captcha"
    r"|anubis_challenge|sec-if-cpt|sgcaptcha|ddos-guard",
    re.IGNORECASE,
)
_PAYWALL_NAME = re.compile(r"(?:pay|reg|subscri\w{2,5})[-_]?(?:wall|gate)", re.IGNORECASE)


def is_notice(html: str, stated: Metadata, layout: Layout, main: list[Block]) -> bool:
    """Whether it is a challenge, consent or not-found page: one with no content at all."""
    prose = prose_in(main)
    bare = sum(len(block.text) for block in main if not block.is_heading) <= _MAX_BARE_CHARS
    if prose > _MAX_CONSENT_CHARS or (stated.published and not bare):
        return False
    if _asks_consent(html, layout.blocks if bare else main):
        return True
    if prose > _MAX_NOTICE_CHARS:
        return False
    headings = [block.text for block in layout.blocks if block.box.tag == "h1"][:3]
    headings += [block.text for block in main[:2] if block.is_heading]
    if any(map(_is_notice_title, _TITLE_PARTS.split(stated.title) + headings)):
        return True
    if bare and chars_in(layout.blocks) < _MAX_MESSAGE_CHARS and _CHALLENGE_MARKUP.search(html):
        return True
    if stated.is_article and not bare:
        return False
    message = main[:_MESSAGE_BLOCKS] if prose < _MAX_MESSAGE_CHARS else []
    places = _notice_phrases(block.text for block in message)
    # A notice says its piece at once, or twice. One such phrase further down is a remark.
    at_once = any(at < _OPENING_CHARS for at in places)
    return bool(_notice_phrases([stated.title, *headings]) or at_once or places[1:])


def teaser(
    stated: Metadata, layout: Layout, main: list[Block], headline: Block | None
) -> list[Block] | None:
    """What a paywall leaves to read, or None if there is no paywall."""
    if not main or chars_in(main) > (_MAX_PAID_CHARS if stated.is_paid else _MAX_TEASER_CHARS):
        return None
    start = min(headline.at + 1, main[-1].at) if headline else main[0].at
    gate = next(filter(_is_gate, layout.blocks[start : main[-1].at + _GATE_REACH]), None)
    if gate is None and not (stated.is_paid and chars_in(main) < _MAX_MESSAGE_CHARS):
        return None
    end = gate.at if gate else main[-1].at + 1
    # Beside a short teaser, the offer itself passes for the main text.
    shown = main if main[0].at < end else content_blocks(layout)
    before = [block for block in shown if start <= block.at < end]
    while before and (not before[-1].weight or _is_offer(before[-1])):
        before.pop()
    # A metered site shows the whole article, and the offer under it.
    return before if chars_in(before) <= _MAX_TEASER_CHARS else None


def _notice_phrases(lines: Iterable[str]) -> list[int]:
    said = _plain(". ".join(lines))[:_MAX_CONSENT_CHARS]
    kinds = (phrases.CHALLENGE, phrases.NOT_FOUND)
    return [found.start() for kind in kinds for found in kind.finditer(said)]


def _is_notice_title(title: str) -> bool:
    bare = " ".join(_POLITENESS.sub(" ", _plain(title)).split())
    return bool(phrases.NOTICE_TITLE.fullmatch(bare))


def _asks_consent(html: str, blocks: list[Block]) -> bool:
    """Whether much of the text is about cookies and their purposes, with a button to accept."""
    about = [block for block in blocks if phrases.COOKIES.search(block.text.lower())]
    if prose_in(about) <= 0.3 * prose_in(blocks):
        return False
    said = _plain(" ".join(block.text for block in blocks))
    return bool(phrases.PURPOSES.search(said) and phrases.ACCEPT_CONTROL.search(html.lower()))


def _is_gate(block: Block) -> bool:
    if len(block.text) > _MAX_GATE_CHARS:
        return False
    if phrases.GATE.search(_plain(block.text)):
        return True
    return _is_offer(block) and any(_PAYWALL_NAME.search(box.names) for box in block.box.lineage(3))


def _is_offer(block: Block) -> bool:
    return len(block.text) < 150 and bool(phrases.OFFER.search(block.text.lower()))


def _plain(text: str) -> str:
    return text.lower().replace("’", "'")
