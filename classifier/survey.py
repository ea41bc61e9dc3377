"""A topic's examples and recent results side by side, to draw suggestions from."""

from collections.abc import Sequence

import numpy as np

from classifier.boilerplate import without_boilerplate
from classifier.texts import Example, Text, Verdict
from classifier.vocabulary import Vocabulary

_LANGUAGE_SAMPLE = 50


class Survey:
    """Its rows are the examples, then the results. It needs a relevant one of either."""

    def __init__(
        self, examples: Sequence[Example], results: Sequence[tuple[Text, Verdict]]
    ) -> None:
        found = [text for text, _ in results]
        self.texts = [*without_boilerplate([one.text for one in examples], found), *found]
        said: list[Example | Verdict] = [*examples, *(verdict for _, verdict in results)]
        self.relevant = np.array([one.relevant for one in said])
        self.subtopics = [one.subtopics if one.relevant else () for one in said]
        self.given = np.arange(len(said)) < len(examples)
        self.scores = np.array(
            [*(float(one.relevant) for one in examples), *(one.score for _, one in results)]
        )
        typical = [self.texts[at] for at in np.flatnonzero(self.relevant)[:_LANGUAGE_SAMPLE]]
        self.vocabulary = Vocabulary(self.texts, typical)
