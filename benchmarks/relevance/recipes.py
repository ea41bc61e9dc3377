"""Nightsift's filter, and its peers' recipes rebuilt on scikit-learn with the same encoder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from benchmarks.relevance.cases import Case
from benchmarks.relevance.measures import Figures, calibration_error, measure
from benchmarks.tasks import Labelled
from classifier.encoder import Embedder
from classifier.model import Model
from classifier.texts import Example, Strictness, Text
from classifier.vectors import Floats


@dataclass(frozen=True)
class Remembering:
    """An encoder that embeds each text once."""

    encoder: Embedder
    identity: str = "remembering"
    known: dict[Text, Floats] = field(default_factory=dict)

    def understands(self, language: str) -> bool:
        return self.encoder.understands(language)

    def embed(self, texts: Sequence[Text]) -> Floats:
        missing = [text for text in texts if text not in self.known]
        self.known.update(zip(missing, self.encoder.embed(missing), strict=True))
        return np.array([self.known[text] for text in texts])


def nightsift(
    case: Case, encoder: Embedder | None, strictness: Strictness = Strictness.BALANCED
) -> Figures:
    examples = [
        Example(as_text(one), bool(one.labels), one.labels, rated)
        for given, rated in ((case.brought, False), (case.rated, True))
        for one in given
    ]
    stream = list(map(as_text, case.stream))
    model = Model(examples, [*stream, *map(as_text, case.bystanders)], encoder, strictness)
    verdicts = list(model.judge(stream))
    scores = [verdict.score for verdict in verdicts]
    figures = measure(case.stream, scores, [verdict.relevant for verdict in verdicts])
    return figures | {"calibration": calibration_error(case.stream, scores)}


def peers(case: Case, encoder: Embedder) -> Iterator[tuple[str, Figures]]:
    labelled = [*case.brought, *case.rated]
    texts = [as_text(one) for one in (*labelled, *case.stream)]
    given = np.arange(len(texts)) < len(labelled)
    relevant = np.array([bool(one.labels) for one in labelled] + [False] * len(case.stream))
    refused = given & ~relevant
    everything = np.ones(len(case.stream), bool)
    yield "Keywords alone", measure(case.stream, everything, everything)

    vectoriser = TfidfVectorizer(
        ngram_range=(1, 2), stop_words="english", sublinear_tf=True, min_df=2
    )
    words = vectoriser.fit_transform(f"{text.title} {text.body}" for text in texts)
    for name, cost, rows in (
        ("arxiv-sanity-lite", 0.01, slice(None)),
        ("ASReview", 0.11, given if refused.any() else slice(None)),
    ):
        svm = LinearSVC(C=cost, class_weight="balanced", random_state=0).fit(
            words[rows], relevant[rows]
        )
        yield name, measure(case.stream, svm.decision_function(words[~given]), None)

    meaning = encoder.embed(texts)[:, 0].astype(np.float32)
    cosines = meaning[~given] @ meaning[relevant].mean(axis=0)
    yield "zotero-arxiv-daily", measure(case.stream, cosines, None)

    # The classes weigh the same; refusals, where there are any, carry half of the negative one.
    negative = [~given, refused] if refused.any() else [~given]
    weights = relevant / relevant.sum() + sum(part / part.sum() for part in negative) / len(
        negative
    )
    regression = LogisticRegression(C=0.1).fit(meaning, relevant, weights * len(texts) / 2)
    margins = regression.decision_function(meaning[~given])
    yield "Scholar Inbox", measure(case.stream, margins, margins > 0)


def as_text(document: Labelled) -> Text:
    return Text(document.title, document.text)
