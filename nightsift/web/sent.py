"""Reads the examples that come over the web. They are links and uploads, never paths here."""

from collections.abc import Sequence

from fastapi import UploadFile

from crawler.inputs.links import read_link_list
from crawler.inputs.read import Link, Upload
from crawler.inputs.records import Record, Skipped
from nightsift.errors import UsageError
from nightsift.importing import Import, prepare
from nightsift.inputs import as_examples, read_documents
from nightsift.web.site import Site

MAX_LINKS = 100


def read_sent(
    site: Site,
    typed: str,
    files: Sequence[UploadFile],
    relevant: bool = True,
    subtopics: Sequence[str] = (),
) -> Import:
    listed = list(read_link_list(typed, "The links"))
    links = [one.document.url or "" for one in listed if isinstance(one, Record)]
    if len(links) > MAX_LINKS:
        raise UsageError(f"Paste up to {MAX_LINKS} links at a time, or upload them as a file.")
    # A form with no file chosen still sends one, with no name.
    uploads = [Upload(file.filename, file.file.read()) for file in files if file.filename]
    settings = site.installation.settings
    given: list[Link | Upload] = [*map(Link, links), *uploads]
    records, skipped = read_documents(given, settings)
    read = (records, [one for one in listed if isinstance(one, Skipped)] + skipped)
    return prepare(settings, [as_examples(read, irrelevant=not relevant, subtopics=subtopics)])
