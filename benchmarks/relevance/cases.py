"""The situations in which the filter is measured."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from benchmarks.tasks import Labelled, Task

_RATED = 100
_SNIPPET_CHARS = 200
_BOILERPLATE = (
    "Downloaded from the Northfield Institute's digital reading room. Subscribers may print one "
    "copy for personal study; redistribution, resale and archiving are prohibited without written "
    "permission from the publisher. Sign up for our weekly newsletter and follow our podcast."
)


@dataclass(frozen=True)
class Case:
    name: str
    brought: Sequence[Labelled]
    stream: Sequence[Labelled]
    """The documents to judge."""
    rated: Sequence[Labelled] = field(default_factory=list)
    bystanders: Sequence[Labelled] = field(default_factory=list)
    """In the background too, but not measured."""


def main_cases(task: Task, draw: int) -> Iterator[Case]:
    examples, stream = task.split(draw)
    first = set(task.documents[:_RATED])
    yield Case("cold", examples, stream)
    rated = [one for one in stream if one in first]
    yield Case("rated", examples, [one for one in stream if one not in first], rated)


def hard_cases(
    task: Task, draw: int, german: Sequence[Labelled], elsewhere: Sequence[Labelled]
) -> Iterator[Case]:
    examples, stream = task.split(draw)
    relevant = [one for one in stream if one.labels]
    irrelevant = [one for one in stream if not one.labels]
    yield Case("100 candidates, all relevant", examples, relevant[:100])
    yield Case("100 candidates, all irrelevant", examples, irrelevant[:100])
    yield Case("20 candidates", examples, stream[:20])

    yield Case(
        "100 candidates, from another field",
        examples,
        [replace(one, labels=()) for one in elsewhere[:100]],
    )
    library = relevant[::2]
    taken = set(library)
    yield Case(
        "half the relevant ones as examples",
        [*examples, *library],
        [one for one in stream if one not in taken][:200],
    )

    # The rest share one stream, so that they can be compared.
    spare = irrelevant[-3:]
    stream = [one for one in stream if one not in spare][: len(german)]
    yield Case("10 examples", examples, stream)
    yield Case("1 example", examples[:1], stream)
    yield Case("3 examples", examples[:3], stream)
    yield Case("5 examples", examples[:5], stream)
    yield Case("5 relevant and 3 irrelevant", [*examples[:5], *spare], stream)
    yield Case("snippets for candidates", examples, list(map(_snippet, stream)))
    yield Case("snippets for examples", list(map(_snippet, examples)), stream)
    yield Case("half the stream in German", examples, stream, bystanders=german)
    stamped = [replace(one, text=f"{one.text}\n{_BOILERPLATE}") for one in examples]
    yield Case("examples that share boilerplate", stamped, stream)
    copies = [replace(one, text=f"{one.text} Copied.") for one in examples]
    yield Case("each example twice", [*examples, *copies], stream)
    blanks = [Labelled("", title, "", examples[0].labels) for title in ("", "Untitled")]
    yield Case("2 empty examples more", [*examples, *blanks], stream)
    mistaken = [replace(one, labels=examples[0].labels) for one in spare[:2]]
    yield Case("2 wrong examples more", [*examples, *mistaken], stream)


def _snippet(document: Labelled) -> Labelled:
    return replace(document, text=document.text[:_SNIPPET_CHARS])
