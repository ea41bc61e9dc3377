"""A corpus from a file, a folder or a topic's examples."""

import gzip
import json
import re
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sqlalchemy.orm import Session

from classifier.corpus import Corpus
from classifier.svmlight import read_svmlight
from crawler.inputs.records import Skipped
from nightsift.corpora.lines import Entry, read_lines
from nightsift.documents import to_text
from nightsift.errors import UsageError
from nightsift.inputs import read_documents, to_learn_from
from nightsift.sifting import as_text
from nightsift.subtopics import Spellings
from storage import examples

MAX_BYTES = 500_000_000
# After at most one other line, such as a title.
_JSON = re.compile(r'(?:.*\n)??[\s\[]*\{\s*"')
_SVMLIGHT = re.compile(r"(?:\s*#.*\n)*[-+.,\d\s]*(?:qid|\d):[-+.\d]")


def from_paths(paths: Sequence[Path]) -> tuple[Corpus, list[Skipped]]:
    """A second path is the test part, as are a folder's `test` beside its `train`."""
    parts = [paths[0] / "train", paths[0] / "test"]
    if len(paths) == 1 and all(part.is_dir() for part in parts):
        paths = parts
    contents = {path: "" if path.is_dir() else _contents(path) for path in paths}
    if any(_SVMLIGHT.match(content[:100_000]) for content in contents.values()):
        return read_svmlight([(str(path), contents[path]) for path in paths]), []
    entries, skipped = [], []
    for at, path in enumerate(paths):
        content = contents[path]
        items = list(read_lines(content, str(path))) if _JSON.match(content) else _as_input(path)
        skipped += [item for item in items if isinstance(item, Skipped)]
        found = [item for item in items if isinstance(item, Entry)]
        if not found:
            raise UsageError(f"No document could be read. {skipped[-1] if skipped else path}")
        entries += [replace(one, tested=at > 0) for one in found] if len(paths) > 1 else found
    return _corpus(entries), skipped


def from_topic(session: Session, topic_id: int) -> Corpus:
    given = examples.of_topic(session, topic_id)
    return _corpus(
        [Entry(to_text(one.document), tuple(one.subtopics), one.relevant) for one in given]
    )


def _corpus(entries: Sequence[Entry]) -> Corpus:
    """An irrelevant document has no class. Beside such, one with no label is just `relevant`."""
    unlabelled = () if all(entry.relevant for entry in entries) else ("relevant",)
    split = any(entry.tested is not None for entry in entries)
    spellings = Spellings()
    return Corpus(
        [entry.text for entry in entries],
        [
            spellings.of_all(entry.labels) or unlabelled if entry.relevant else ()
            for entry in entries
        ],
        [bool(entry.tested) for entry in entries] if split else None,
        [entry.group for entry in entries],
    )


def _as_input(path: Path) -> list[Entry | Skipped]:
    records, skipped = to_learn_from(read_documents([str(path.absolute())], None))
    return [*(Entry(as_text(one), one.subtopics, bool(one.relevant)) for one in records), *skipped]


def _contents(path: Path) -> str:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise UsageError(f"{path} can't be read ({cause}); check the file.") from error
    if len(data) > MAX_BYTES:
        raise UsageError(f"{path} is over {MAX_BYTES // 10**6} MB; evaluate a sample of it.")
    return data.decode(json.detect_encoding(data), "replace")
