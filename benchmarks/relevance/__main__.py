"""Measures the filter. Figures are means over tasks and draws."""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean

from threadpoolctl import threadpool_limits

from benchmarks.relevance.cases import hard_cases, main_cases
from benchmarks.relevance.measures import Figures
from benchmarks.relevance.plot import plot
from benchmarks.relevance.recipes import Remembering, nightsift, peers
from benchmarks.relevance.replay import NIGHTS, READERS, replay
from benchmarks.relevance.training import training_cost
from benchmarks.tasks import Task, load_task, task_names
from classifier.texts import Strictness
from nightsift.encoder import load_encoder
from nightsift.run.progress import silent
from nightsift.settings import DEFAULT_ENCODER

Rows = Iterator[tuple[str, Figures]]

_HALVES = {"all": slice(None), "tuning": slice(0, None, 2), "confirmation": slice(1, None, 2)}
_GERMAN_TASK = "german-euro"


def _peers(data: Path, task: Task, draw: int, encoder: Remembering) -> Rows:
    for case in main_cases(task, draw):
        for name, figures in peers(case, encoder):
            yield f"{case.name}: {name}", figures
        yield f"{case.name}: Nightsift, words only", nightsift(case, None)
        for strictness in Strictness:
            yield f"{case.name}: Nightsift, {strictness}", nightsift(case, encoder, strictness)


def _hard(data: Path, task: Task, draw: int, encoder: Remembering) -> Rows:
    german = load_task(data, _GERMAN_TASK).documents
    elsewhere = load_task(data, "arxiv-speech" if task.name.startswith("wire") else "wire-oil")
    for case in hard_cases(task, draw, german, elsewhere.documents):
        if not (case.bystanders and task.name == _GERMAN_TASK):
            yield case.name, nightsift(case, encoder)


def _replay(data: Path, task: Task, draw: int, encoder: Remembering) -> Rows:
    for reader in READERS:
        for night, figures in enumerate(replay(task, draw, reader, encoder), 1):
            yield f"{reader}, night {night}", figures
            if night > NIGHTS // 2:
                yield f"{reader}, later nights", figures


_PARTS: dict[str, Callable[[Path, Task, int, Remembering], Rows]] = {
    "peers": _peers,
    "hard": _hard,
    "replay": _replay,
}


def _encoder() -> Remembering:
    encoder = load_encoder(DEFAULT_ENCODER, silent)
    assert encoder is not None
    return Remembering(encoder)


def _run_task(data: Path, parts: Sequence[str], name: str) -> list[tuple[str, Figures]]:
    task, encoder = load_task(data, name), _encoder()
    draws = range(len(task.draws))
    with threadpool_limits(1):
        return [
            row
            for part in parts
            for draw in draws
            for row in _PARTS[part](data, task, draw, encoder)
        ]


def _means(tasks: Sequence[list[tuple[str, Figures]]]) -> dict[str, Figures]:
    values: defaultdict[str, defaultdict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for label, figures in (row for rows in tasks for row in rows):
        for name, value in figures.items():
            values[label][name].append(value)
    return {label: {name: mean(row[name]) for name in row} for label, row in values.items()}


def _show(label: str, figures: Figures) -> None:
    print(f"{label:<36}", *(f"{name} {value:.3f} " for name, value in figures.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds alerts/ and corpora/")
    parser.add_argument("parts", nargs="+", choices=[*_PARTS, "training"])
    parser.add_argument("--tasks", choices=_HALVES, default="all")
    parser.add_argument("--plot", type=Path, help="where to draw the replay's learning curve")
    arguments = parser.parse_args()
    if parts := [part for part in arguments.parts if part in _PARTS]:
        names = task_names(arguments.data)[_HALVES[arguments.tasks]]
        with ProcessPoolExecutor() as pool:
            tasks = list(pool.map(partial(_run_task, arguments.data, parts), names))
        for half, chosen in (
            _HALVES.items() if arguments.tasks == "all" else [(arguments.tasks, slice(None))]
        ):
            print(f"\nTasks: {half}")
            for label, figures in _means(tasks[chosen]).items():
                if ", night " not in label:
                    _show(label, figures)
        if arguments.plot:
            means, nights = _means(tasks), range(1, NIGHTS + 1)
            plot(
                {one: [means[f"{one}, night {n}"] for n in nights] for one in READERS},
                arguments.plot,
            )
    if "training" in arguments.parts:
        for corpus in ("20newsgroups", "arxiv", "reuters90"):
            _show(f"training on {corpus}", training_cost(arguments.data, corpus, _encoder()))


if __name__ == "__main__":
    main()
