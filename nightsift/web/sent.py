"""Reads the examples that come over the web. They are links and uploads, never paths here."""

from collections.abc import Sequence

from fastapi import UploadFile

from crawler.inputs.read import Link, Upload
from nightsift.errors import UsageError
from nightsift.importing import Import, prepare
from nightsift.inputs import as_examples, read_documents
from nightsift.web.site import Site

MAX_LINKS = 100


def read_sent(
    site: Site,
    links: Sequence[str],
    files: Sequence[UploadFile],
    relevant: bool = True,
    subtopics: Sequence[str] = (),
) -> Import:
    if len(links) > MAX_LINKS:
        raise UsageError(f"Paste up to {MAX_LINKS} links at a time, or upload them as a file.")
    # A form with no file chosen still sends one, with no name.
    uploads = [Upload(file.filename, file.file.read()) for file in files if file.filename]
    settings = site.installation.settings
    given: list[Link | Upload] = [*map(Link, links), *uploads]
    read = read_documents(given, settings.allow_networks, settings.host_delay)
    return prepare(settings, [as_examples(read, irrelevant=not relevant, subtopics=subtopics)])
