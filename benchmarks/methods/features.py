"""What each feature adds to a method, on words without the encoder."""

from collections.abc import Sequence
from pathlib import Path
from statistics import mean, stdev

from benchmarks.methods.corpora import Rows, load
from classifier.corpus import Corpus, Division, divide
from classifier.encoder import Embedder
from classifier.evaluation import evaluate
from classifier.texts import Feature, Method


def features(data: Path, encoder: Embedder) -> Rows:
    news = load(data, "20newsgroups")
    rows = [at for at, [label] in enumerate(news.classes) if label.startswith("comp/")]
    comp = Corpus([news.documents[at] for at in rows], [news.classes[at] for at in rows])
    paths = sorted((data / "corpora").glob("sib200-*.jsonl.gz"))
    sib = [load(data, path.name.removesuffix(".jsonl.gz")) for path in paths]
    for name, corpora, feature, method in (
        ("sib200", sib, Feature.NGRAMS, Method.AUTO),
        ("comp groups", [comp], Feature.ROLES, Method.COMPLEMENT_NB),
        ("comp groups", [comp], Feature.PAIRS, Method.SVM),
        ("webkb", [load(data, "webkb")], Feature.LINKS, Method.AUTO),
    ):
        without, added = (_each(corpora, method, chosen) for chosen in ((), (feature,)))
        gains = [one - other for one, other in zip(added, without, strict=True)]
        spread = f"± {stdev(gains):.3f} over {len(gains)} parts"
        yield (
            f"{name}, {method} with {feature}",
            f"micro F1 {mean(without):.3f} {mean(gains):+.3f} {spread}",
        )


def _each(corpora: Sequence[Corpus], method: Method, chosen: Sequence[Feature]) -> list[float]:
    return [
        evaluate(corpus, Division("", [part]), method, chosen).figures.micro_f1
        for corpus in corpora
        for part in divide(corpus).parts
    ]
