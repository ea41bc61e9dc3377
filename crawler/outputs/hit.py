"""What the writers are handed."""

from dataclasses import dataclass

from crawler import text
from crawler.documents import Document

# Room for any abstract. A whole page would overflow a spreadsheet's cell and BibTeX's buffers.
MAX_ABSTRACT_CHARS = 5000


@dataclass(frozen=True)
class Hit:
    document: Document
    subtopics: tuple[str, ...] = ()
    score: float | None = None
    also_at: tuple[str, ...] = ()

    @property
    def year(self) -> int | None:
        published = self.document.published
        return self.document.year or (published.year if published else None)

    def abstract(self, limit: int = MAX_ABSTRACT_CHARS) -> str:
        """The start of the text, on one line."""
        start = text.line(self.document.text[:limit])
        return start if len(self.document.text) <= limit else f"{start}…"

    def identifier(self, scheme: str) -> str:
        """Its `doi`, `arxiv` or `pmid`, or nothing."""
        names = (name.partition(":") for name in self.document.identifiers)
        return next((name for its_scheme, _, name in names if its_scheme == scheme), "")
