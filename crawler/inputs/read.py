"""An input of any kind: a file, a folder, a URL or a paper's identifier."""

import asyncio
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from crawler import identifiers, text, urls
from crawler.documents import Document
from crawler.errors import CrawlError
from crawler.fetch.fetcher import Fetcher
from crawler.inputs.complete import complete
from crawler.inputs.files import read_path, read_upload
from crawler.inputs.links import identifier
from crawler.inputs.records import Record, Skipped, is_blank
from crawler.read.page import fetch_page


@dataclass(frozen=True)
class Link:
    """What a user of the web app typed. It is never taken for a path."""

    address: str


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes


Input = str | Link | Upload
"""A string is from the command line, and may be a path."""


def is_missing(name: str) -> bool:
    """Whether an input is a path at which there is nothing."""
    return not (_is_url(name) or identifier(name) or _exists(name))


async def read_inputs(names: Sequence[Input], fetcher: Fetcher) -> list[Record | Skipped]:
    """Everything in the inputs, in their order. Links inside a file are never fetched."""
    read = await asyncio.gather(*(_read(name, fetcher) for name in names))
    return [item for items in read for item in items]


async def _read(name: Input, fetcher: Fetcher) -> list[Record | Skipped]:
    if isinstance(name, Upload):
        return list(read_upload(name.name, name.data))
    if isinstance(name, Link):
        return await _fetch(name.address, fetcher)
    if is_missing(name):
        return [Skipped(name, "there is no such file or folder; check the path")]
    if _exists(name):
        return list(read_path(_path(name)))
    return await _fetch(name, fetcher)


async def _fetch(name: str, fetcher: Fetcher) -> list[Record | Skipped]:
    paper = identifier(name)
    url = identifiers.address(paper) if paper else urls.absolute(name)
    if url is None:
        problem = "it is no http or https address, DOI, arXiv id or PMID; check its spelling"
        return [Skipped(text.title(name), problem)]
    origin = urls.clean(url)
    # An address that wraps no other is asked for as it was given.
    is_wrapped = urls.site(origin) != urls.site(url)
    try:
        if paper := paper or identifiers.at_registry(origin):
            document = await complete(Document("", "", origin, identifiers=(paper,)), fetcher)
        else:
            document = await fetch_page(fetcher, origin if is_wrapped else url)
    except CrawlError as error:
        remedy = "" if ";" in str(error) else "; check the address, or give a saved copy instead"
        return [Skipped(origin, f"{error}{remedy}")]
    if is_blank(document):
        return [Skipped(origin, "the page has no text; save it from a browser and give the file")]
    return [Record(document, origin, origin)]


def _exists(name: str) -> bool:
    return bool(name) and os.path.exists(_path(name))  # noqa: PTH110


def _is_url(name: str) -> bool:
    return "://" in name


def _path(name: str) -> Path:
    # Unlike their namesakes on Path, os.path's functions raise on no name, however odd.
    return Path(os.path.expanduser(name))  # noqa: PTH111
