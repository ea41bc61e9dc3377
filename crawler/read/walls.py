"""Recognises short pages that stand in for the content: challenges, consent forms, not-founds."""

import re

_MAX_WALL_CHARS = 2000
_WALL_TITLE = re.compile(
    r"(just a moment|attention required|access denied|are you a (robot|human)|security check"
    r"|you are being redirected|(error )?40[34]( forbidden| not found| error)?"
    r"|(page )?not found)\W*($|[|–—-] )|before you continue to ",
    re.IGNORECASE,
)
_WALL_TEXT = re.compile(
    r"enable (javascript|cookies)( and \w+)? to (continue|run this app)"
    r"|checking your browser before|verify(ing)? (that )?you are (a )?human",
    re.IGNORECASE,
)


def is_wall(title: str, text: str) -> bool:
    return len(text) < _MAX_WALL_CHARS and bool(_WALL_TITLE.match(title) or _WALL_TEXT.search(text))
