"""Tells when two documents are one: by address, or by near-identical text (MinHash).

Fingerprints are stored and outlive the text they came from, so they must never change. That is why
the hashing is spelled out here rather than left to a library that may revise its own.
"""

from dataclasses import dataclass
from hashlib import blake2b, shake_128
from zlib import crc32

import numpy as np

from crawler import text, urls

_SHINGLE_WORDS = 4
_HASHES = 128
# 20 bands of 4 hashes find a pair at the threshold 98 times in 100, and at 0.8 all but always.
_BANDS, _BAND_HASHES = 20, 4
_SAME_TEXT = 0.65
# Pages that name one canonical address need less in common, but some: sites get it wrong.
_SAME_PAGE = 0.2
# Shorter texts, such as dividend notices, can differ in nothing but their titles.
_MIN_WORDS = 40
# Under this, even an equal title and text ("Editorial") don't make two addresses one document.
_MIN_EXACT_WORDS = 8
_MAX_WORDS = 10_000

_MULTIPLIERS = np.frombuffer(shake_128(b"minhash").digest(8 * _HASHES), "<u8") | np.uint64(1)


@dataclass(frozen=True)
class Fingerprint:
    signature: bytes
    """The text's MinHash; empty if it is too short to compare."""
    identities: frozenset[int]
    """Marks that only the same document can have."""
    hints: frozenset[int]
    """Marks that a copy is likely to share."""
    canonical: int | None

    @property
    def marks(self) -> frozenset[int]:
        """What to index the document under, and to look its copies up by."""
        return self.identities | self.hints

    def is_copy(self, shared_marks: set[int], signature: bytes, same_title: bool) -> bool:
        """Whether an indexed document that has some of this one's marks is the same."""
        if shared_marks & self.identities:
            return True
        overlap = similarity(self.signature, signature)
        if self.canonical in shared_marks:
            return overlap >= _SAME_PAGE or (same_title and not self.signature)
        return overlap >= _SAME_TEXT


def fingerprint(title: str, body: str, keys: list[str], canonical: str | None) -> Fingerprint:
    """`keys` are the canonical forms of the addresses at which the document really was found."""
    words = text.words(body)[:_MAX_WORDS]
    identities = {_mark(f"address {key}") for key in keys}
    whole = text.words(title) + words
    if len(whole) >= _MIN_EXACT_WORDS or not keys:
        identities.add(_mark(f"text {' '.join(whole)}"))
    signature = _minhash(words) if len(words) >= _MIN_WORDS else b""
    hints = set(_bands(signature))
    named = urls.key(canonical) if canonical else next(iter(keys), None)
    canonical_mark = _mark(f"canonical {named}") if named else None
    if canonical_mark is not None:
        hints.add(canonical_mark)
    return Fingerprint(signature, frozenset(identities), frozenset(hints), canonical_mark)


def similarity(signature: bytes, other: bytes) -> float:
    """An estimate of the share of word sequences that two texts have in common (Jaccard)."""
    if not signature or not other:
        return 0
    equal = np.frombuffer(signature, "<u4") == np.frombuffer(other, "<u4")
    return int(np.count_nonzero(equal)) / _HASHES


def _minhash(words: list[str]) -> bytes:
    codes = np.fromiter(map(crc32, map(str.encode, words)), np.uint64, len(words))
    count = len(words) - _SHINGLE_WORDS + 1
    shingles = np.zeros(count, np.uint64)
    for offset in range(_SHINGLE_WORDS):
        shingles = (shingles + codes[offset : offset + count]) * _MULTIPLIERS[0]
    least = np.multiply.outer(_MULTIPLIERS, shingles ^ (shingles >> np.uint64(29))).min(axis=1)
    return bytes((least >> np.uint64(24)).astype("<u4").tobytes())


def _bands(signature: bytes) -> list[int]:
    width = 4 * _BAND_HASHES
    starts = range(0, _BANDS * width, width) if signature else ()
    return [_mark(signature[start : start + width]) for start in starts]


def _mark(value: str | bytes) -> int:
    data = value.encode() if isinstance(value, str) else value
    return int.from_bytes(blake2b(data, digest_size=8).digest(), "big", signed=True)
