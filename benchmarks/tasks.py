"""Alert tasks: what a keyword query returned from a labelled corpus."""

import gzip
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Labelled:
    id: str
    title: str
    text: str
    labels: tuple[str, ...]
    """The wanted subtopics; none means irrelevant."""


@dataclass(frozen=True)
class Task:
    name: str
    query: str
    documents: list[Labelled]
    draws: list[list[str]]
    """Sets of ten relevant documents, by id, to give as examples."""

    def split(self, draw: int) -> tuple[list[Labelled], list[Labelled]]:
        """A draw's examples, and the other documents."""
        by_id = {document.id: document for document in self.documents}
        examples = [by_id.pop(identity) for identity in self.draws[draw]]
        return examples, list(by_id.values())


@dataclass(frozen=True)
class Quality:
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


def quality(kept: Iterable[Labelled], among: Iterable[Labelled]) -> Quality:
    right = [bool(document.labels) for document in kept]
    wanted = sum(bool(document.labels) for document in among)
    return Quality(sum(right) / (len(right) or 1), sum(right) / (wanted or 1))


def load_corpus(data: Path, name: str) -> list[Labelled]:
    return _load(data / "corpora" / f"{name}.jsonl.gz")


def task_names(data: Path) -> list[str]:
    return list(json.loads((data / "alerts" / "index.json").read_bytes()))


def load_task(data: Path, name: str) -> Task:
    entry = json.loads((data / "alerts" / "index.json").read_bytes())[name]
    return Task(name, entry["query"], _load(data / "alerts" / f"{name}.jsonl.gz"), entry["draws"])


def _load(path: Path) -> list[Labelled]:
    with gzip.open(path) as lines:
        return [
            Labelled(row["id"], row["title"], row["text"], tuple(row["labels"]))
            for row in map(json.loads, lines)
        ]
