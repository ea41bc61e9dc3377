"""Trains methods on one part of a corpus and measures them on the other."""

import pickle
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from time import process_time

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from classifier.corpus import Corpus, Division
from classifier.encoder import Embedder
from classifier.hierarchy import Classes, dissimilarity, most_specific
from classifier.languages import Languages
from classifier.measures import Figures, measure
from classifier.sampling import evenly
from classifier.sorter import Filing, Sorter
from classifier.space import Space
from classifier.subtopics import Subtopics
from classifier.texts import Feature, LearntRule, Method, MethodError, Text
from classifier.vectors import Floats, Rows

# Of fewer documents than this, a word that only one has is too much of the evidence to drop.
_SMALL = 2000
_BATCH = 500


@dataclass
class Trial:
    """What a method did with each part's test documents, and at what cost."""

    truth: list[Classes] = field(default_factory=list)
    filings: list[Filing] = field(default_factory=list)
    errors: list[float] = field(default_factory=list)
    """Each document's E."""
    train_seconds: float = 0
    classify_seconds: float = 0
    model_bytes: int = 0
    rules: list[LearntRule] = field(default_factory=list)
    """Those of the last part."""

    @property
    def figures(self) -> Figures:
        return measure(self.truth, self.filings)

    @property
    def mean_error(self) -> float:
        return float(np.mean(self.errors))


def applies(method: Method, corpus: Corpus) -> bool:
    vectors = corpus.documents
    negative = isinstance(vectors, sparse.csr_array) and vectors.min() < 0
    return not (negative and method is Method.COMPLEMENT_NB)


def evaluate(
    corpus: Corpus,
    division: Division,
    method: Method,
    features: Collection[Feature] = (),
    meanings: Floats | None = None,
) -> Trial:
    """Nothing of a test part, not even its vocabulary, is seen in training."""
    if not applies(method, corpus):
        raise MethodError(f"{method} needs counts, and some values are negative; choose another.")
    if meanings is None:
        meanings = np.zeros((len(corpus.classes), 0), np.float32)
    trial = Trial()
    for train, test in division.parts:
        taught = [most_specific(corpus.classes[at]) for at in train]
        truth = [most_specific(corpus.classes[at]) for at in test]
        with threadpool_limits(1, "blas"):
            start = process_time()
            sorter, sort = _trained(corpus, train, method, features, meanings)
            trained = process_time()
            filings = sort(test)
        trial.train_seconds += trained - start
        trial.classify_seconds += process_time() - trained
        trial.truth += truth
        trial.filings += filings
        trial.errors += errors([filing.classes for filing in filings], truth, taught)
        trial.model_bytes = max(trial.model_bytes, len(pickle.dumps(sorter)))
        trial.rules = sorter.rules
    return trial


def errors(answers: list[Classes], truth: list[Classes], taught: list[Classes]) -> list[float]:
    """E between each answer and its truth, by what they cover of the training documents."""
    rows, columns = ({one: at for at, one in enumerate(set(sets))} for sets in (answers, truth))
    table = dissimilarity(list(rows), list(columns), taught)
    return [
        float(table[rows[one], columns[other]]) for one, other in zip(answers, truth, strict=True)
    ]


def embed(
    texts: Sequence[Text], embedder: Embedder, report: Callable[[int], None]
) -> Floats | None:
    """The embeddings of the texts' openings, if the encoder understands their main language."""
    if not embedder.understands(_languages(texts).known[0]):
        return None
    batches = []
    for start in range(0, len(texts), _BATCH):
        report(start)
        batches.append(embedder.embed(texts[start : start + _BATCH])[:, 0])
    return np.concatenate(batches, dtype=np.float32)


def fitted_space(corpus: Corpus, rows: Rows, features: Collection[Feature]) -> Space:
    texts, classes = [corpus.documents[at] for at in rows], [corpus.classes[at] for at in rows]
    return Space(texts, classes, _languages(texts), features, 1 if len(rows) < _SMALL else 2)


def _languages(texts: Sequence[Text]) -> Languages:
    return Languages(evenly(texts, _BATCH))


def _trained(
    corpus: Corpus, train: Rows, method: Method, features: Collection[Feature], meanings: Floats
) -> tuple[Sorter, Callable[[Rows], list[Filing]]]:
    documents, classes = corpus.documents, [corpus.classes[at] for at in train]
    if isinstance(documents, sparse.csr_array):
        vectors = normalize(documents)
        sorter = Sorter(
            method, vectors[train], classes, spell=lambda at: f"feature {corpus.numbers[at]}"
        )
        return sorter, lambda test: sorter.sort(vectors[test])
    space = fitted_space(corpus, train, features)
    subtopics = Subtopics(method, space, range(len(train)), classes, meanings[train])
    return subtopics.sorter, lambda test: subtopics.sort(
        space.place([documents[at] for at in test])[1], meanings[test]
    )
