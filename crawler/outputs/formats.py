"""The formats that a collection can be written in."""

from enum import StrEnum


class Format(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"
    RIS = "ris"
    BIBTEX = "bibtex"
    MARKDOWN = "markdown"
    BOOKMARKS = "bookmarks"

    @property
    def suffix(self) -> str:
        return _FILES[self][0]

    @property
    def media_type(self) -> str:
        return _FILES[self][1]


_FILES = {
    Format.CSV: (".csv", "text/csv"),
    Format.JSONL: (".jsonl", "application/jsonl"),
    Format.RIS: (".ris", "application/x-research-info-systems"),
    Format.BIBTEX: (".bib", "application/x-bibtex"),
    Format.MARKDOWN: (".md", "text/markdown"),
    Format.BOOKMARKS: (".html", "text/html"),
}
