"""Tells when two documents are one: by a name that both have, or by their words."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

from crawler.overlap import Overlap
from crawler.wording import Wording, sign

# A text is indexed under the least of its runs' hashes. A copy that has a third of its runs shares
# two of these marks 999 times in 1,000.
_TEXT_MARKS, _MARKS_TO_COMPARE = 24, 2
# Shorter texts, such as dividend notices, can differ in nothing but their titles.
_MIN_WORDS = 30
# Under this, even an equal title and text ("Editorial") don't make two addresses one document.
_MIN_EXACT_WORDS = 8

# Chosen on the tuning half of benchmarks/duplicates.py.
_SHARE_OF_SHORTER, _SHARE_OF_LONGER = 0.6, 0.3
_LEAD_WORDS, _LEAD_PER_WORD = 50, 0.4
_ALTERED_PER_WORD, _FIGURES_PER_WORD, _BYLINE_PER_WORD = 0.15, 0.005, 0.01
_QUOTES_PER_WORD = 0.04
_SHARE_TO_CONFIRM = 0.4


@dataclass(frozen=True)
class Names:
    """What a document is called. Anyone can claim a name, so its content has to bear that out."""

    known: Sequence[str] = ()
    """The keys of the addresses where it was found, then the identifiers that a source gave it."""
    claimed_papers: Collection[str] = ()
    claimed_pages: Collection[str] = ()
    needs_title: bool = False
    """Its text may be a blurb that others share, as a book's chapters or a show's episodes do."""


@dataclass(frozen=True)
class Fingerprint:
    wording: Wording
    identities: tuple[int, ...]
    """Marks that only the same document can have, the surest first."""
    titled_papers: frozenset[int]
    """Each paper that it claims to be, with its title: identities of a source's record of it."""
    papers: frozenset[int]
    pages: frozenset[int]
    runs: frozenset[int]
    needs_title: bool

    @property
    def marks(self) -> frozenset[int]:
        """What to index the document under."""
        return self.runs.union(self.identities, self.papers, self.pages)

    @property
    def sought(self) -> frozenset[int]:
        """What to look its copies up by."""
        return self.marks | self.titled_papers

    def resembles(self, shared_marks: set[int], signature: bytes) -> bool:
        """Whether an indexed document that has some of these marks, but no identity, is a copy."""
        if shared_marks & self.titled_papers:
            return True
        paper, page = shared_marks & self.papers, shared_marks & self.pages
        if not paper and not page and len(shared_marks) < _MARKS_TO_COMPARE:
            return False
        one, other = self.wording, Wording(signature)
        shorter, longer = _overlaps(one, other)
        # A site may give all its pages one title and one canonical address.
        titles_count = paper or (page and shorter.length < _MIN_WORDS)
        if titles_count and _agree_in_title(one, other):
            return True
        if (paper or (page and not _is_template(shorter, longer))) and _confirms(shorter):
            return True
        if self.needs_title and len(other.title) and not _agree_in_title(one, other):
            return False
        if one.replies_to(other) or other.replies_to(one) or not _is_reprint(shorter, longer):
            return False
        return max(shorter.quote_marks, longer.quote_marks) <= _QUOTES_PER_WORD * shorter.shared


def fingerprint(title: str, body: str, names: Names) -> Fingerprint:
    wording, exact = sign(title, body)
    identities = [name_mark(name) for name in names.known]
    heading = wording.title.tobytes()
    titled = {name: _mark(f"{name} ".encode() + heading) for name in names.claimed_papers}
    identities += [titled[name] for name in names.known if name in titled and heading]
    long_enough = len(wording.body) >= _MIN_WORDS
    # Different papers share titles and notices such as "No abstract is available".
    exact_words = _MIN_WORDS if names.claimed_papers else _MIN_EXACT_WORDS
    if not names.known or len(wording.title) + len(wording.body) >= exact_words:
        identities.append(_mark(b"text " + exact))
    ordered = np.sort(wording.runs if long_enough else wording.runs[:0])
    least = np.append(ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]])[:_TEXT_MARKS]
    return Fingerprint(
        wording,
        tuple(identities),
        titled_papers=frozenset(titled.values()),
        papers=frozenset(_mark(f"paper {name}".encode()) for name in names.claimed_papers),
        pages=frozenset(_mark(f"page {name}".encode()) for name in names.claimed_pages),
        runs=frozenset(least.view(np.int64).tolist()),
        needs_title=names.needs_title and bool(heading),
    )


def name_mark(name: str) -> int:
    return _mark(f"name {name}".encode())


def are_unrelated(signature: bytes, other: bytes) -> bool:
    """Whether both have a text to speak of, and neither contains much of the other."""
    shorter, _ = _overlaps(Wording(signature), Wording(other))
    return shorter.length >= _MIN_WORDS and not _confirms(shorter)


def _agree_in_title(one: Wording, other: Wording) -> bool:
    return one.bears_title_of(other) or other.bears_title_of(one)


def _overlaps(one: Wording, other: Wording) -> list[Overlap]:
    return sorted([Overlap(one, other), Overlap(other, one)], key=lambda side: side.length)


def _confirms(shorter: Overlap) -> bool:
    return shorter.shared >= max(_MIN_EXACT_WORDS, _SHARE_TO_CONFIRM * shorter.length)


def _is_reprint(shorter: Overlap, longer: Overlap) -> bool:
    shared = min(shorter.shared, longer.shared)
    enough = max(_MIN_WORDS, _SHARE_OF_SHORTER * shorter.length, _SHARE_OF_LONGER * longer.length)
    # Copies are cut from the end. What is shared only late is boilerplate, or part of a round-up.
    sooner, later = sorted([shorter.lead, longer.lead])
    early = sooner <= _LEAD_PER_WORD * shared and later <= max(_LEAD_WORDS, _LEAD_PER_WORD * shared)
    return shared >= enough and early and not _is_template(shorter, longer)


def _is_template(one: Overlap, other: Overlap) -> bool:
    """Whether one frame was filled in twice. Words that only one side adds don't count."""
    shared = min(one.shared, other.shared)
    own_words = min(one.lead + len(one.altered), other.lead + len(other.altered))
    return (
        min(len(one.altered), len(other.altered)) > _ALTERED_PER_WORD * shared
        or min(one.altered_figures, other.altered_figures) > _FIGURES_PER_WORD * shared
        or (own_words > _BYLINE_PER_WORD * shared and one.own_subject and other.own_subject)
    )


def _mark(data: bytes) -> int:
    return int.from_bytes(blake2b(data, digest_size=8).digest(), "big", signed=True)
