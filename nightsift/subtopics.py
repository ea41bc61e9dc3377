"""A topic's subtopics: their paths, their tree, and changes to it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate

from sqlalchemy.orm import Session

from crawler import text
from nightsift.errors import UsageError
from nightsift.topics import judge_again
from storage import examples, verdicts
from storage.tables import Topic

MAX_SUBTOPICS = 1000
# All of a document's subtopics must fit in one PostgreSQL index entry.
MAX_PATH_BYTES, MAX_LIST_BYTES = 500, 2000


@dataclass(frozen=True)
class Branch:
    path: str
    hits: int

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def depth(self) -> int:
        return self.path.count("/")


class Spellings:
    """Paths that differ only in case are one, spelled as it first was. So are their parents."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self._first: dict[str, str] = {}
        self.of_all(known)

    def of(self, typed: str) -> str:
        path = ""
        for name in typed.split("/"):
            path = f"{path}/{name}".lstrip("/")
            path = self._first.setdefault(path.casefold(), path)
        return path

    def of_all(self, paths: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(self.of, paths)))


def subtopic_path(typed: str) -> str:
    """Without stray spaces or slashes."""
    return "/".join(filter(None, map(text.line, typed.split("/"))))


def subtopic_paths(typed: Iterable[str]) -> tuple[str, ...]:
    """The distinct ones that are not empty."""
    return tuple(dict.fromkeys(filter(None, map(subtopic_path, typed))))


def check_size(paths: Sequence[str]) -> None:
    sizes = list(map(_size, paths))
    if max(sizes, default=0) > MAX_PATH_BYTES or sum(sizes) > MAX_LIST_BYTES:
        raise UsageError(
            f"A subtopic's path takes {MAX_PATH_BYTES} bytes, and one document's together "
            f"{MAX_LIST_BYTES}; shorten {max(paths, key=len)[:40]!r}."
        )


def within_size(paths: Sequence[str]) -> list[str]:
    totals = accumulate(map(_size, paths))
    return [path for path, total in zip(paths, totals, strict=True) if total <= MAX_LIST_BYTES]


def known_subtopics(session: Session, topic: Topic) -> list[str]:
    return sorted({*topic.subtopics, *examples.subtopics(session, topic.id)}, key=_tree_order)


def has_subtopic(session: Session, topic: Topic, typed: str) -> bool:
    branch = subtopic_path(typed)
    return any(is_under(path, branch) for path in known_subtopics(session, topic))


def branches(known: Iterable[str], counts: Iterable[tuple[list[str], int]]) -> list[Branch]:
    """Parents before their children. A hit counts once for each branch that it is under."""
    hits = Counter(dict.fromkeys(_with_parents(known), 0))
    for paths, count in counts:
        hits.update(dict.fromkeys(_with_parents(paths), count))
    return [Branch(path, hits[path]) for path in sorted(hits, key=_tree_order)]


def is_under(path: str, branch: str) -> bool:
    return f"{path}/".casefold().startswith(f"{branch}/".casefold())


def add_subtopic(session: Session, topic: Topic, typed: str) -> str:
    known = known_subtopics(session, topic)
    if len(known) >= MAX_SUBTOPICS:
        raise UsageError(f"A topic takes {MAX_SUBTOPICS} subtopics; merge some.")
    path = _spelled(typed, known)
    topic.subtopics = list(dict.fromkeys([*topic.subtopics, path]))
    return path


def move_subtopic(session: Session, topic: Topic, old: str, typed: str, now: datetime) -> str:
    """Give a branch another path: that renames it, moves it or, if the path is taken, merges it."""
    others = [path for path in known_subtopics(session, topic) if not is_under(path, old)]
    new = _spelled(typed, others)
    _replace(session, topic, old, new, now)
    return new


def remove_subtopic(session: Session, topic: Topic, old: str, now: datetime) -> None:
    """What was under it stays, under its parent."""
    _replace(session, topic, old, None, now)


def _replace(session: Session, topic: Topic, old: str, new: str | None, now: datetime) -> None:
    def changed(path: str) -> str:
        if not is_under(path, old):
            return path
        below = path.split("/")[old.count("/") + 1 :]
        return "/".join([new, *below]) if new else old.rpartition("/")[0]

    def rewritten(paths: Sequence[str]) -> list[str]:
        return list(subtopic_paths(map(changed, paths)))

    if not any(is_under(path, old) for path in _all_paths(session, topic)):
        raise UsageError(f"There is no subtopic {text.title(old)!r}; reload the page.")
    topic.subtopics = rewritten(topic.subtopics)
    for example in examples.of_topic(session, topic.id):
        example.subtopics = rewritten(example.subtopics)
        if example.before:
            example.before = example.before | {"subtopics": rewritten(example.before["subtopics"])}
    for paths in verdicts.subtopic_lists(session, topic.id):
        if (replacement := rewritten(paths)) != paths:
            check_size(replacement)
            verdicts.replace_subtopics(session, topic.id, paths, replacement)
    judge_again(topic, now)


def _all_paths(session: Session, topic: Topic) -> list[str]:
    filed = (path for paths in verdicts.subtopic_lists(session, topic.id) for path in paths)
    return [*known_subtopics(session, topic), *filed]


def _spelled(typed: str, known: Iterable[str]) -> str:
    path = subtopic_path(typed)
    if not path:
        raise UsageError("A subtopic needs a name, such as storage or storage/flow.")
    check_size([path])
    return Spellings(known).of(path)


def _with_parents(paths: Iterable[str]) -> set[str]:
    parts = [path.split("/") for path in paths]
    return {"/".join(names[: depth + 1]) for names in parts for depth in range(len(names))}


def _size(path: str) -> int:
    return len(repr(path).encode()) + 2


def _tree_order(path: str) -> list[str]:
    return path.casefold().split("/")
