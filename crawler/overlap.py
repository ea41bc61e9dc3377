"""What two texts have in common, told from their signatures."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from crawler.wording import QUOTE_MARK, RUN_WORDS, Hashes, Wording, runs


class Overlap:
    """One text, as held against another, in counts of its words.

    Most pairs are told apart by `shared` alone, so the rest is worked out when it is asked for.
    """

    def __init__(self, one: Wording, other: Wording) -> None:
        self._one, self._other = one, other
        self._starts = np.flatnonzero(_among(one.runs, other.runs))
        self.length = len(one.body)
        steps = np.minimum(self._starts[1:] - self._starts[:-1], RUN_WORDS)
        self.shared = int(steps.sum()) + RUN_WORDS * bool(len(self._starts))
        self.lead = int(self._starts[0]) if self.shared else 0
        """The words before the first shared run."""
        self._last = int(self._starts[-1]) if self.shared else 0

    @cached_property
    def altered(self) -> NDArray[np.intp]:
        """The places of the words between shared runs that are not shared themselves."""
        shared = np.zeros(self.length, bool)
        shared[np.add.outer(self._starts, np.arange(RUN_WORDS))] = True
        return np.asarray(self.lead + np.flatnonzero(~shared[self.lead : self._last]))

    @property
    def altered_figures(self) -> int:
        """Of the altered, the figures for which the other text gives another after those words."""
        body, other = self._one.body, self._other.body
        starts = self.altered[body[self.altered] % 2 == 1] - 2
        before_a_figure = runs(other[:-1], 2)[other[2:] % 2 == 1]
        same_place = _among(runs(body, 2)[starts], before_a_figure)
        return int((same_place & ~_among(runs(body, 3)[starts], runs(other, 3))).sum())

    @property
    def quote_marks(self) -> int:
        """Of the altered, the `>` that a reply puts before the lines that it quotes."""
        return int((self._one.body[self.altered] == QUOTE_MARK).sum())

    @property
    def own_subject(self) -> bool:
        """Its title and its text name something that the other document never mentions."""
        subjects = self._one.title[np.isin(self._one.title, self._one.body[: self._last])]
        return not np.isin(subjects, np.append(self._other.title, self._other.body)).all()


def _among(hashes: Hashes, others: Hashes) -> NDArray[np.bool_]:
    """As `np.isin`, which is ten times slower on such numbers."""
    order, found = hashes.argsort(), np.zeros(len(hashes), bool)
    if len(others):
        sought, ordered = hashes[order], np.sort(others)
        found[order] = ordered.take(ordered.searchsorted(sought), mode="clip") == sought
    return found
