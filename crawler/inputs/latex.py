"""The LaTeX in BibTeX fields, to and from plain text."""

import re
from functools import lru_cache

_ESCAPES = {character: f"\\{character}" for character in "#$%&_"} | {
    "\\": r"\textbackslash{}",
    # BibTeX counts even escaped braces, so these two are spelled out.
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
}
_TRANSLATION = str.maketrans(_ESCAPES)
_LIGATURE = re.compile(r"([-`'])(?=\1)")
_MEANINGS = {escape.removesuffix("{}"): character for character, escape in _ESCAPES.items()} | {
    "{": "",
    "}": "",
    "~": " ",
    "--": "–",
    "---": "—",
    "``": "“",
    "''": "”",
    r"\-": "",
    r"\TeX": "TeX",
    r"\LaTeX": "LaTeX",
    r"\textunderscore": "_",
    r"\textbar": "|",
}
_MATH = re.compile(r"\$(?<!\\\$)(?=\S)([^$]{1,200})(?<=[^\s\\])\$(?!\d)")
_TOKEN = re.compile(
    r"""\\(?:[`'^"~=.]\ ?|[bcdHkruv](?:\ |(?=\{)))(?:\{\\?\w\}|\\[ij]\b\ ?|\w)
    | \\[a-zA-Z]+\ ? | \\. | \{ | \} | ---? | `` | '' | ~(?<=\S~)""",
    re.VERBOSE,
)


def from_text(words: str) -> str:
    return _LIGATURE.sub(r"\1{}", words.translate(_TRANSLATION))


def to_text(latex: str) -> str:
    """Command by command: a full parser is slow, and takes the rest of "5% of" for a comment."""
    return _TOKEN.sub(lambda token: _meaning(token[0]), _MATH.sub(r"{\1}", latex))


@lru_cache(maxsize=10_000)
def _meaning(token: str) -> str:
    if (known := _MEANINGS.get(token.rstrip())) is not None:
        return known
    from pylatexenc.latex2text import LatexNodes2Text

    # Empty arguments, so that a command which wraps words leaves them alone.
    try:
        return str(LatexNodes2Text().latex_to_text(token + "{}{}")).removesuffix("<>")
    except (LookupError, AttributeError, TypeError, ValueError):
        return ""
