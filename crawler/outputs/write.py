"""Each format's writer."""

from collections.abc import Callable, Iterable, Iterator

from crawler.outputs.bibtex import write_bibtex
from crawler.outputs.bookmarks import write_bookmarks
from crawler.outputs.formats import Format
from crawler.outputs.hit import Hit
from crawler.outputs.markdown import write_markdown
from crawler.outputs.ris import write_ris
from crawler.outputs.tables import write_csv, write_json_lines

_WRITERS: dict[Format, Callable[[str, Iterable[Hit]], Iterator[str]]] = {
    Format.CSV: write_csv,
    Format.JSONL: write_json_lines,
    Format.RIS: write_ris,
    Format.BIBTEX: write_bibtex,
    Format.MARKDOWN: write_markdown,
    Format.BOOKMARKS: write_bookmarks,
}


def write(form: Format, name: str, hits: Iterable[Hit]) -> Iterator[str]:
    """A collection's file in pieces, to be saved as UTF-8 with its line ends as they are."""
    return _WRITERS[form](name, hits)
