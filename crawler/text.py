"""Outside text made fit to store, compare and show."""

import html
import re
import unicodedata

from crawler.documents import MAX_TEXT_CHARS, MAX_TITLE_CHARS

# Control characters act on terminals, PostgreSQL refuses NUL, and UTF-8 has no lone surrogates.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_ONE_UNSPACED = re.compile(f"[{UNSPACED}]")
MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff"
_WORD = re.compile(rf"[{UNSPACED}]|(?:[^\W{UNSPACED}]+|[{MARKS}])+(?:\+\+|#)?")
# Normalising is quadratic in a pile of accents, so it goes a few words at a time.
_STRETCH = re.compile(r".{1,300}(?: |$)|.{300}")
_MARKUP = re.compile(r"</[a-zA-Z][\w:]*>|<(?:br|p|img|hr)\b[^<>]*>|&#?\w+;")
_BLOCK_TAG = re.compile(r"<(?=/?(?:p|br|div|li|tr|td|h\d|blockquote)\b)", re.IGNORECASE)
_NOT_TEXT = re.compile(
    r"""<(script|style)\b.*?(?:</\1\s*>|\Z)|<!--.*?(?:-->|\Z)"""
    r"""|<[/!?]?[a-z](?:="[^"<]*"|='[^'<]*'|[^<>])*+>|&#\d{9,};?""",
    re.IGNORECASE | re.DOTALL,
)


def line(text: str) -> str:
    """The text on one line, with single spaces and nothing unprintable."""
    printable = text if text.isprintable() else _UNPRINTABLE.sub("", text)
    tidy = spaced(printable)
    if unicodedata.is_normalized("NFC", tidy):
        return tidy
    return _STRETCH.sub(lambda part: unicodedata.normalize("NFC", part[0]), tidy)


def spaced(text: str) -> str:
    """The text with single spaces. Most has them already, and splitting it is slow."""
    text = text.strip()
    return text if text.isprintable() and "  " not in text else " ".join(text.split())


def title(text: str) -> str:
    return line(text)[:MAX_TITLE_CHARS]


def body(text: str) -> str:
    """The text with each line tidied and the empty ones gone."""
    lines = (line(part) for part in text[: 2 * MAX_TEXT_CHARS].splitlines())
    return "\n".join(filter(None, lines))[:MAX_TEXT_CHARS]


def without_markup(text: str) -> str:
    """The words of a title or snippet that may be HTML. A plain `a<b` stays as it is."""
    if not _MARKUP.search(text):
        return text
    # Building a tree can take quadratic time and memory, and this runs outside the workers.
    return html.unescape(_NOT_TEXT.sub("", _BLOCK_TAG.sub("\n<", text[:MAX_TEXT_CHARS])))


def segmented(text: str) -> str | None:
    """With each character of a script without spaces set off as a word; None if there is none."""
    if text.isascii() or not _ONE_UNSPACED.search(text):
        return None
    return _ONE_UNSPACED.sub(r" \g<0> ", text)


def words(text: str) -> list[str]:
    """Lower-case words. In a script without spaces, each character counts as one."""
    return _WORD.findall(text.casefold())
