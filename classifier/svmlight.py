"""SVMlight files: a line for each document, with its classes' numbers and then `feature:value`."""

from collections.abc import Collection, Sequence
from io import BytesIO
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.datasets import dump_svmlight_file, load_svmlight_files

from classifier.corpus import Corpus
from classifier.evaluation import fitted_space
from classifier.hierarchy import marked
from classifier.methods.scorer import compact
from classifier.texts import Feature, MethodError


def read_svmlight(files: Sequence[tuple[str, str]]) -> Corpus:
    """From each file's name and content. A second file is the test part.

    Where the labels are 1 and -1, the latter means no class.
    """
    named = " or ".join(name for name, _ in files)
    streams = [BytesIO(content.encode()) for _, content in files]
    try:
        loaded = load_svmlight_files(streams, multilabel=True, zero_based=True)
    except (ValueError, OverflowError) as error:
        raise MethodError(
            f"{named} is not valid SVMlight ({str(error)[:80]});"
            " write each line as `1 5:0.3 9:0.7`."
        ) from error
    vectors = sparse.csr_array(sparse.vstack(loaded[::2]))
    if not vectors.nnz or not np.isfinite(vectors.data).all():
        raise MethodError(f"{named} has no values, or one that is not a finite number; mend it.")
    labels = [row for rows in loaded[1::2] for row in rows]
    absent = -1 if set().union(*labels) == {-1, 1} else None
    classes = [tuple(f"{label:.15g}" for label in row if label != absent) for row in labels]
    tested = [at >= len(loaded[1]) for at in range(len(labels))]
    # Features' numbers may be hashes, far apart.
    numbers, columns = np.unique(vectors.indices, return_inverse=True)
    vectors = sparse.csr_array((vectors.data, columns, vectors.indptr))
    return Corpus(vectors, classes, tested if len(files) > 1 else None, numbers=numbers.tolist())


def write_svmlight(corpus: Corpus, features: Collection[Feature], folder: Path) -> None:
    """`train.svm`, `test.svm` for a split, and `labels.txt`, whose first line is class 0."""
    tested = np.array(corpus.tested or [False] * len(corpus.classes))
    space = fitted_space(corpus, np.flatnonzero(~tested), features)
    names = sorted(set().union(*corpus.classes))
    marks = marked(corpus.classes, names)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "labels.txt").write_text("".join(f"{name}\n" for name in names), "utf-8")
    for name, rows in (("train.svm", ~tested), ("test.svm", tested)):
        if rows.any():
            _, vectors = space.place([corpus.documents[at] for at in np.flatnonzero(rows).tolist()])
            labels = marks[rows].astype(int)
            # Column 0 is always empty, so features are numbered from 1, as SVMlight wants.
            dump_svmlight_file(compact(vectors), labels, str(folder / name), multilabel=True)
