"""Measures suggestions on the alert tasks whose corpus is at hand.

    python -m benchmarks.suggestions DATA queries|subtopics|first

Each corpus is served as whole records by a source in this process, which asks an FTS5 index. The
runs, suggestions and acceptance are the product's own. Constants were tuned on every other task.
"""

from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from statistics import mean, median
from time import perf_counter

from benchmarks.suggestions.corpus import CORPORA, Corpus, Wanted, subtopics_of, wanted
from benchmarks.suggestions.topic import topic_on
from benchmarks.tasks import Quality, load_task, task_names
from classifier.first_queries import word_pairs
from classifier.texts import Example, Text
from crawler.query import parse
from storage.tables import Advice

ACCEPTED = 5

Row = tuple[dict[str, float], str]


@dataclass(frozen=True)
class Case:
    corpus: Corpus
    query: str
    wanted: Wanted
    limit: int

    def examples(self, hidden: str | None = None) -> dict[int, tuple[str, ...]]:
        labels = self.wanted.subtopics
        return {at: tuple(x for x in labels[at] if x != hidden) for at in self.wanted.examples}

    def quality(self, kept: set[int]) -> Quality:
        """Against the whole corpus, less the examples."""
        kept = kept.difference(self.wanted.examples)
        relevant = self.wanted.subtopics.keys() - self.wanted.examples
        return Quality(
            len(kept & relevant) / (len(kept) or 1), len(kept & relevant) / len(relevant)
        )


def queries(case: Case) -> Iterator[Row]:
    """Accept the best queries after one run, and run again. Exclusions are only counted."""
    with topic_on(case.corpus, case.query, case.examples(), case.limit) as topic:
        topic.run()
        before, started = topic.candidates(), perf_counter()
        made = topic.suggest()
        seconds = perf_counter() - started
        topic.accept(made[Advice.QUERY][:ACCEPTED])
        topic.run()
        after = topic.candidates()
    relevant = case.wanted.subtopics.keys()
    narrowed = " ".join([case.query, *(one.value for one in made[Advice.EXCLUSION])])
    excluded = before.keys() - case.corpus.search(parse(narrowed))
    figures = {
        "cut in missed": 1 - len(relevant - after.keys()) / len(relevant - before.keys()),
        "times the candidates": len(after) / len(before),
        "F1 before": case.quality({at for at, (_, hit) in before.items() if hit}).f1,
        "F1 after": case.quality({at for at, (_, hit) in after.items() if hit}).f1,
        "noise excluded": len(excluded - relevant) / len(before.keys() - relevant),
        "relevant excluded": len(excluded & relevant) / len(before.keys() & relevant),
        "seconds": seconds,
    }
    yield figures, "; ".join(one.value for one in made[Advice.QUERY][:ACCEPTED])


def subtopics(case: Case) -> Iterator[Row]:
    """Each subtopic in turn loses its label. A right proposal's examples mostly have it."""
    labels = case.wanted.subtopics
    for hidden in sorted({name for paths in labels.values() for name in paths}):
        with topic_on(case.corpus, case.query, case.examples(hidden), case.limit) as topic:
            topic.run()
            made, found = topic.suggest()[Advice.SUBTOPIC], topic.candidates()
        its = {key for at, (key, _) in found.items() if hidden in labels.get(at, ())}
        right = [2 * len(its.intersection(one.members)) > len(one.members) for one in made]
        figures = {"proposed": any(right), "first": any(right[:1]), "proposals": float(len(made))}
        yield figures, f"{hidden}: {'; '.join(one.value for one in made)}"


def first(case: Case) -> Iterator[Row]:
    """What the queries made from the examples alone return, beside the task's own query."""
    given = (case.corpus.documents[at] for at in case.wanted.examples)
    made = word_pairs([Example(Text(one.title, one.text), True) for one in given])
    ours = case.quality({at for query in made for at in case.corpus.search(parse(query))})
    typed = case.quality(set(case.corpus.search(parse(case.query))))
    figures = {"recall": ours.recall, "precision": ours.precision}
    figures |= {"typed recall": typed.recall, "typed precision": typed.precision}
    yield figures, "; ".join(made)


MEASURES: dict[str, Callable[[Case], Iterator[Row]]] = {
    measure.__name__: measure for measure in (queries, subtopics, first)
}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("measure", choices=MEASURES)
    parser.add_argument("--half", choices=["tuned", "held-out"])
    parser.add_argument("--draw", type=int, default=0, help="seeds the choice of examples")
    parser.add_argument("--max-results", type=int, default=1_000_000)
    given = parser.parse_args()
    corpus_of = lru_cache(1)(lambda name: Corpus(given.data, name))
    names = [name for name in task_names(given.data) if name.partition("-")[0] in CORPORA]
    tasks = [load_task(given.data, name) for name in names]
    if given.measure == "subtopics":
        tasks = [task for task in tasks if subtopics_of(task)[1:]]
    results = defaultdict(list)
    for at, task in enumerate(tasks):
        if given.half not in (None, half := "held-out" if at % 2 else "tuned"):
            continue
        corpus = corpus_of(CORPORA[task.name.partition("-")[0]])
        case = Case(corpus, task.query, wanted(corpus, task, given.draw), given.max_results)
        for figures, remark in MEASURES[given.measure](case):
            print(f"{task.name} ({half}): {_line(figures)}\n    {remark}", flush=True)
            results[half].append(figures)
            results["all"].append(figures)
    for part, rows in sorted(results.items()):
        for average in (mean, median):
            figures = {key: average(row[key] for row in rows) for key in rows[0]}
            print(f"{part}, {average.__name__} of {len(rows)}: {_line(figures)}")


def _line(figures: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.3f}" for name, value in figures.items())


if __name__ == "__main__":
    main()
