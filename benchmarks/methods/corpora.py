"""Every method on whole corpora, beside scikit-learn's LinearSVC."""

import resource
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from sklearn.metrics import precision_recall_curve

from benchmarks.methods.baseline import linear_svc
from classifier.corpus import Corpus, Division, divide
from classifier.encoder import Embedder
from classifier.evaluation import Trial, embed, errors, evaluate, fitted_space
from classifier.hierarchy import marked
from classifier.measures import HIGH_PRECISION
from classifier.methods.rules import RuleList
from classifier.methods.scorer import compact
from classifier.texts import Method
from classifier.vectors import Floats
from nightsift.corpora.load import from_paths

Rows = Iterator[tuple[str, str]]


@cache
def load(data: Path, name: str) -> Corpus:
    return from_paths([data / "corpora" / f"{name}.jsonl.gz"])[0]


def methods(data: Path, encoder: Embedder) -> Rows:
    for name in ("reuters90", "20newsgroups", "arxiv"):
        corpus = load(data, name)
        division = divide(corpus)
        yield f"{name}, LinearSVC", _baseline(corpus, division)
        meanings = embed(corpus.documents, encoder, lambda done: None)
        yield f"{name}, auto", _shown(evaluate(corpus, division, Method.AUTO, (), meanings))
        for method in Method:
            yield f"{name}, {method}, words", _shown(evaluate(corpus, division, method))


def precision(data: Path, encoder: Embedder) -> Rows:
    """The cut is chosen by cross-validation within the training part."""
    corpus = load(data, "reuters90")
    [(train, _)] = divide(corpus).parts
    inner = Corpus([corpus.documents[at] for at in train], [corpus.classes[at] for at in train])
    precisions, _, cuts = precision_recall_curve(
        *_cells(evaluate(inner, divide(inner), Method.SVM))
    )
    cut = cuts[np.argmax(precisions >= HIGH_PRECISION)]
    wanted, chances = _cells(evaluate(corpus, divide(corpus), Method.SVM))
    right = wanted[chances >= cut]
    figures = f"precision {right.mean():.3f}, recall {right.sum() / wanted.sum():.3f}"
    yield "reuters90, svm, cut for precision .95 in training", figures


def rules(data: Path, encoder: Embedder) -> Rows:
    for name in ("arxiv", "20newsgroups"):
        corpus = load(data, name)
        [(train, test)] = divide(corpus).parts
        taught, truth = ([corpus.classes[at] for at in rows] for rows in (train, test))
        space, names = fitted_space(corpus, train, ()), sorted(set().union(*taught))
        columns = sorted(space.spellings)
        unseen = compact(space.place([corpus.documents[at] for at in test])[1][:, columns])
        for label, near_misses in (("by coverage", True), ("by ordinary confidence", False)):
            model = RuleList(names, near_misses)
            model.learn(compact(space.vectors[:, columns]), marked(taught, names))
            answers = [model.rules_[at].classes for at in model.first_matches(unseen)]
            yield f"{name}, rules {label}", f"E {np.mean(errors(answers, truth, taught)):.3f}"
    yield "peak memory so far", f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB"


def _baseline(corpus: Corpus, division: Division) -> str:
    [(train, test)] = division.parts
    taught, truth = ([corpus.classes[at] for at in rows] for rows in (train, test))
    space = fitted_space(corpus, train, ())
    unseen = space.place([corpus.documents[at] for at in test])[1]
    overlap = max(map(len, taught)) > 1
    filings = linear_svc(space.vectors, taught, unseen, overlap=overlap)
    wrong = errors([filing.classes for filing in filings], truth, taught)
    return _shown(Trial(truth, filings, wrong))


def _cells(trial: Trial) -> tuple[Floats, Floats]:
    names = sorted(set().union(*trial.truth))
    chances = [filing.scores.get(name, 0) for filing in trial.filings for name in names]
    return marked(trial.truth, names).ravel().astype(float), np.array(chances)


def _shown(trial: Trial) -> str:
    figures = trial.figures
    cost = f", {trial.train_seconds:.1f} s, {trial.model_bytes / 1e6:.1f} MB"
    return (
        f"micro F1 {figures.micro_f1:.3f}, macro F1 {figures.macro_f1:.3f},"
        f" accuracy {figures.accuracy:.3f}, top {figures.top_accuracy:.3f},"
        f" recall at .95 {figures.recall_at_95:.3f}, E {trial.mean_error:.3f}"
        f"{cost if trial.model_bytes else ''}"
    )
