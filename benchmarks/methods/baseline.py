"""scikit-learn's LinearSVC as it comes, on Nightsift's word vectors."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from scipy import sparse
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import LinearSVC

from classifier.hierarchy import Classes, marked
from classifier.methods.scorer import compact
from classifier.sorter import Filing


def linear_svc(
    vectors: sparse.csr_array,
    classes: Sequence[Classes],
    unseen: sparse.csr_array,
    *,
    overlap: bool,
) -> list[Filing]:
    """Gives each class that scores over 0 where classes overlap, and else the best."""
    names = sorted(set().union(*classes))
    model = OneVsRestClassifier(LinearSVC(random_state=0))
    scores = model.fit(compact(vectors), marked(classes, names)).decision_function(compact(unseen))
    given = scores > 0 if overlap else scores.argmax(axis=1)[:, None] == np.arange(len(names))
    return [
        Filing(tuple(compress(names, marks)), dict(zip(names, row, strict=True)))
        for marks, row in zip(given, scores, strict=True)
    ]
