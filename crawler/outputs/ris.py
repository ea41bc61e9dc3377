"""RIS."""

from collections.abc import Iterable, Iterator

from crawler import text
from crawler.inputs import cells
from crawler.inputs.references import SUBTOPICS_NOTE
from crawler.outputs.hit import Hit


def write_ris(name: str, hits: Iterable[Hit]) -> Iterator[str]:
    for hit in hits:
        document = hit.document
        tags = [
            ("TY", "JOUR" if document.identifiers else "ELEC"),
            ("TI", document.title),
            *(("AU", author) for author in document.authors),
            ("PY", hit.year),
            ("DA", document.published and f"{document.published:%Y/%m/%d}/"),
            ("DO", hit.identifier("doi")),
            ("UR", document.url),
            ("AB", hit.abstract()),
            # Reference managers show keywords. Only the note tells subtopics from other keywords.
            *(("KW", path) for path in hit.subtopics),
            ("N1", hit.subtopics and SUBTOPICS_NOTE + cells.joined(hit.subtopics)),
        ]
        lines = (f"{tag}  - {text.line(str(value))}\r\n" for tag, value in tags if value)
        yield "".join(lines) + "ER  - \r\n\r\n"
