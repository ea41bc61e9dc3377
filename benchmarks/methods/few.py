"""Subtopics from five examples each, through a topic's own model."""

import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from benchmarks.methods.baseline import linear_svc
from benchmarks.methods.corpora import Rows
from benchmarks.relevance.recipes import Remembering, as_text
from benchmarks.tasks import Task, load_task, task_names
from classifier.encoder import Embedder
from classifier.languages import Languages
from classifier.model import Model
from classifier.space import Space
from classifier.texts import Example

_EACH, _DRAWS = 5, 10


def few(data: Path, encoder: Embedder) -> Rows:
    """An error is a relevant document whose first subtopic is wrong, or that gets none."""
    tasks = [
        task for name in task_names(data) if len(_subtopics(task := load_task(data, name))) > 1
    ]
    rates = defaultdict(list)
    for task in tasks:
        remembering = Remembering(encoder)
        for draw in range(_DRAWS):
            for recipe, rate in _errors(task, draw, remembering):
                rates[recipe, "tuning" if task in tasks[::2] else "other"].append(rate)
    for recipe in dict.fromkeys(recipe for recipe, _ in rates):
        tuning, other = rates[recipe, "tuning"], rates[recipe, "other"]
        halves = f"tuning tasks {mean(tuning):.3f}, others {mean(other):.3f}"
        yield f"{len(tasks)} alert tasks, {recipe}", f"errors {mean(tuning + other):.3f} ({halves})"


def _subtopics(task: Task) -> list[str]:
    return sorted({label for document in task.documents for label in document.labels})


def _errors(task: Task, draw: int, encoder: Embedder) -> Iterator[tuple[str, float]]:
    chance = random.Random(f"{task.name} {draw}")
    drawn = {
        document
        for label in _subtopics(task)
        for document in chance.sample([one for one in task.documents if label in one.labels], _EACH)
    }
    given = [one for one in task.documents if one in drawn]
    stream = [one for one in task.documents if one not in drawn]
    hits = [one for one in stream if one.labels]
    taught, background, judged = (list(map(as_text, part)) for part in (given, stream, hits))
    classes = [one.labels for one in given]

    def rate(answers: list[tuple[str, ...]]) -> float:
        pairs = zip(answers, hits, strict=True)
        return mean(not answer or answer[0] not in one.labels for answer, one in pairs)

    space = Space(taught + background, classes, Languages(taught), ())
    filings = linear_svc(
        space.vectors[: len(given)], classes, space.place(judged)[1], overlap=False
    )
    yield "LinearSVC", rate([filing.classes for filing in filings])
    examples = [Example(text, True, labels) for text, labels in zip(taught, classes, strict=True)]
    for recipe, embedder in (("auto", encoder), ("auto, words", None)):
        verdicts = Model(examples, background, embedder).judge(judged)
        yield recipe, rate([verdict.subtopics for verdict in verdicts])
