"""Files and folders."""

import gzip
import re
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from io import BytesIO
from pathlib import Path

from crawler import text
from crawler.errors import ReadError
from crawler.inputs import sizes
from crawler.inputs.formats import read_content
from crawler.inputs.records import Record, Skipped, within_limit
from crawler.read import workers

_CLUTTER = re.compile(r"\..*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini")
# Zotero keeps each attachment in a folder of its own: by key in its library, by number in exports.
_ATTACHMENT = re.compile(r"(?:^|/)(?:storage/[A-Z\d]{8}|files/\d+)$")
_KEY = re.compile(r"[2-9A-NP-Z]{8}")


def read_path(path: Path) -> Iterator[Record | Skipped]:
    """A file's documents, or those of all files under a folder, whose subfolders are subtopics."""
    if not path.is_dir():
        yield from _read_file(path)
        return
    files = [file for file in sorted(path.rglob("*")) if _is_content(file, path)]
    if not files:
        yield Skipped(str(path), "the folder is empty; put documents or references in it")
    with ThreadPoolExecutor(workers.COUNT) as threads:
        contents = list(threads.map(_read_file, files))
    subtopics = _subtopics({file.parent for file in files}, path)
    for file, items in zip(files, contents, strict=True):
        for item in items:
            if subtopics[file.parent] and isinstance(item, Record) and not item.subtopics:
                item = replace(item, subtopics=(subtopics[file.parent],))
            yield item


def read_upload(name: str, data: bytes) -> list[Record | Skipped]:
    return _read_file(Path(text.title(name)), data)


def _subtopics(folders: set[Path], top: Path) -> dict[Path, str]:
    """A name such as RESEARCH looks like a Zotero key, but not if it stands alone."""
    keys = {folder for folder in folders - {top} if _KEY.fullmatch(folder.name)}
    are_keys = len(keys) > 1 and not all(folder.name.isalpha() for folder in keys)
    paths = {}
    for folder in folders:
        parts = folder.relative_to(top).parts
        if _ATTACHMENT.search(folder.absolute().as_posix()):
            parts = parts[:-2]
        elif are_keys and folder in keys:
            parts = parts[:-1]
        paths[folder] = "/".join(parts)
    return paths


def _is_content(file: Path, folder: Path) -> bool:
    parts = file.relative_to(folder).parts
    # A browser saves a page's images and scripts beside it, in a folder named after it.
    assets = any(
        parent.name.endswith("_files") and any(_saved_pages(parent))
        for parent in file.parents[: len(parts) - 1]
    )
    return file.is_file() and not assets and not any(map(_CLUTTER.fullmatch, parts))


def _saved_pages(assets: Path) -> Iterator[bool]:
    name = assets.name.removesuffix("_files")
    return (assets.with_name(name + suffix).exists() for suffix in (".html", ".htm"))


def _read_file(path: Path, content: bytes | None = None) -> list[Record | Skipped]:
    """Given its content, the path is only a name."""
    origin = text.line(str(path))
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    try:
        data = _unpacked(_load(path) if content is None else content)
        items = within_limit(read_content(data, suffix, origin))
    except (OSError, EOFError, zlib.error) as error:
        return [Skipped(origin, f"it can't be read ({getattr(error, 'strerror', None) or error})")]
    except ReadError as error:
        return [Skipped(origin, str(error))]
    return items or [Skipped(origin, "it holds no records; export it again")]


def _load(path: Path) -> bytes:
    sizes.check_size(path.stat().st_size)
    with path.open("rb") as file:
        # A pipe has no size until it is read.
        return file.read(sizes.MAX_FILE_BYTES + 1)


def _unpacked(data: bytes) -> bytes:
    sizes.check_size(packed := len(data))
    if data.startswith(b"\x1f\x8b"):
        data = gzip.GzipFile(fileobj=BytesIO(data)).read(sizes.unpacked_limit(packed) + 1)
        sizes.check_unpacked(len(data), packed)
    if not data or data.isspace():
        raise ReadError("the file is empty; remove it or fill it")
    return data
