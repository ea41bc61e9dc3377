"""Which language a document is in. Templates often declare a wrong one, so the text decides."""

import math
import threading
from dataclasses import replace
from functools import cache

import stopwordsiso

from crawler.documents import Document

_SAMPLE_CHARS = 400
# In bytes, since a character of Chinese tells as much as three letters.
_MIN_SAMPLE_BYTES = 60
_MIN_STOP_WORD_SHARE = 0.25
# In log-likelihood. Close languages, such as Danish and Norwegian, differ by less.
_CLEAR_LEAD = 40
_loading = threading.Lock()


def with_language(document: Document) -> Document:
    """The document with an ISO 639-1 code, or None, in place of the tag that it declares."""
    return with_plain_language(document) or replace(
        document, language=_identified(_sample(document), _declared(document))
    )


def with_plain_language(document: Document) -> Document | None:
    """The same where it takes no model, which needs most of a second to load.

    Most pages are what they say, or English.
    """
    sample, declared = _sample(document), _declared(document)
    if len(sample.encode()) < _MIN_SAMPLE_BYTES:
        return replace(document, language=declared)
    expected = declared or "en"
    return replace(document, language=expected) if _is_plainly(expected, sample) else None


def _declared(document: Document) -> str | None:
    code = (document.language or "").partition("-")[0]
    return code if len(code) == 2 and code.isascii() and code.isalpha() else None


def _sample(document: Document) -> str:
    start = max(0, min(len(document.text) - _SAMPLE_CHARS, len(document.text) // 4))
    sample = f"{document.text[start : start + _SAMPLE_CHARS]} {document.title}"
    return sample[:_SAMPLE_CHARS].lower()


def _identified(sample: str, declared: str | None) -> str | None:
    with _loading:
        import py3langid

        ranking: dict[str, float] = dict(py3langid.rank(sample))
    # Its longer labels are dialects, and "zxx" for no language at all.
    best = next(code for code in ranking if len(code) == 2 or code == "zxx")
    if best == "zxx":
        return declared
    expected = declared or "en"
    if best != expected and ranking[best] - ranking.get(expected, -math.inf) < _CLEAR_LEAD:
        return declared
    return best


def _is_plainly(code: str, sample: str) -> bool:
    """Shorter words are shared by too many languages."""
    words = [word for word in sample.split() if len(word) > 2]
    stop_words = sum(map(_stop_words(code).__contains__, words))
    return stop_words > max(2, _MIN_STOP_WORD_SHARE * len(words))


@cache
def _stop_words(code: str) -> set[str]:
    return set(stopwordsiso.stopwords(code))
