"""Files and folders."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from io import BufferedIOBase, BytesIO
from pathlib import Path

from charset_normalizer import from_bytes

from crawler import text
from crawler.documents import Document
from crawler.errors import ReadError
from crawler.inputs.json_lines import read_json_lines
from crawler.inputs.records import Record, Skipped, is_blank
from crawler.read import workers
from crawler.read.html import decode_html
from crawler.read.language import with_language
from crawler.read.pdf import read_pdf
from crawler.read.plain import read_plain
from crawler.read.sniffing import is_html, is_pdf, opening

MAX_FILE_BYTES = 200_000_000
_CLUTTER = re.compile(r"\..*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini")
_FORMATS = "HTML, PDF, text, Markdown or JSON Lines"

Reader = Callable[[bytes, str], Iterator[Record | Skipped]]


def read_path(path: Path) -> Iterator[Record | Skipped]:
    """A file's documents, or those of all files under a folder, whose subfolders are subtopics."""
    if not path.is_dir():
        yield from _read_file(path)
        return
    files = [file for file in sorted(path.rglob("*")) if _is_content(file, path)]
    if not files:
        yield Skipped(str(path), f"the folder is empty; put {_FORMATS} files in it")
    with ThreadPoolExecutor(workers.COUNT) as threads:
        contents = list(threads.map(lambda file: list(_read_file(file)), files))
    for file, items in zip(files, contents, strict=True):
        subtopic = "/".join(file.relative_to(path).parent.parts)
        for item in items:
            if subtopic and isinstance(item, Record) and not item.subtopics:
                item = replace(item, subtopics=(subtopic,))
            yield item


def read_upload(name: str, data: bytes) -> Iterator[Record | Skipped]:
    return _read_file(Path(text.title(name)), data)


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


def _read_file(path: Path, content: bytes | None = None) -> Iterator[Record | Skipped]:
    """Given its content, the path is only a name."""
    origin = text.line(str(path))
    try:
        with path.open("rb") if content is None else BytesIO(content) as file:
            data = _load(gzip.GzipFile(fileobj=file) if path.suffix.lower() == ".gz" else file)
        yield from _reader(path, data)(data, origin)
    except (OSError, EOFError, zlib.error) as error:
        yield Skipped(origin, f"it can't be read ({getattr(error, 'strerror', None) or error})")
    except ReadError as error:
        yield Skipped(origin, str(error))


def _load(file: BufferedIOBase) -> bytes:
    data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise ReadError(f"it is over {MAX_FILE_BYTES // 10**6} MB; split it")
    if not data.strip():
        raise ReadError("the file is empty; remove it or fill it")
    return data


def _reader(path: Path, data: bytes) -> Reader:
    """The content decides where it is plain; else the name does."""
    if is_pdf(data):
        return _pdf
    if is_html(data):
        return _html
    if opening(data).startswith(b'{"'):
        return _json_lines
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in _READERS:
        raise ReadError(f"its format is not one that Nightsift reads; save it as {_FORMATS}")
    return _READERS[suffix]


def _html(data: bytes, origin: str) -> Iterator[Record]:
    yield _whole(workers.read(decode_html, data), origin)


def _pdf(data: bytes, origin: str) -> Iterator[Record]:
    yield _whole(workers.read(read_pdf, data), origin)


def _plain(data: bytes, origin: str) -> Iterator[Record]:
    yield _whole(read_plain(_decode(data)), origin)


def _json_lines(data: bytes, origin: str) -> Iterator[Record | Skipped]:
    return read_json_lines(_decode(data), origin)


def _whole(document: Document, origin: str) -> Record:
    if is_blank(document):
        raise ReadError("it holds no text; save the page again once it has loaded")
    return Record(with_language(document), origin, origin)


def _decode(data: bytes) -> str:
    decoded = from_bytes(data).best()
    if decoded is None:
        raise ReadError(f"it is not text; save it as {_FORMATS}")
    return str(decoded)


_READERS: dict[str, Reader] = {
    ".pdf": _pdf,
    **dict.fromkeys((".html", ".htm", ".xhtml"), _html),
    **dict.fromkeys((".txt", ".text", ".md", ".markdown", ""), _plain),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), _json_lines),
}
