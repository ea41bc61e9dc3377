"""The HTML in which browsers, Pocket and Instapaper export bookmarks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from html.parser import HTMLParser

from crawler import text
from crawler.documents import MAX_EMPHASIS_CHARS
from crawler.errors import ReadError
from crawler.inputs import cells
from crawler.inputs.links import linked
from crawler.inputs.records import Record, Skipped

MAX_DEPTH = 100

_BROWSER = re.compile(r"\s*(<!--.{0,500}?-->\s*)?<!doctype netscape-bookmark-file", re.I | re.S)
_SERVICE = re.compile(r"<title>\s*(?:pocket|instapaper):? export", re.IGNORECASE)
# Browsers mark their toolbar in any language; their other top folders have only a name.
_MARKS = {"personal_toolbar_folder", "unfiled_bookmarks_folder"}
_BUILT_IN = re.compile(
    r"((other|mobile|unsorted|weitere|andere|autres|otros|outros|altri) )?"
    r"((barre|barra|menu|menú) (des? |dei )?)?"
    r"(bookmarks|favou?rites|lesezeichen|favoriten|signets|favoris|marque-pages|marcadores"
    r"|favoritos|preferiti|segnalibri)([ -]?(bar|toolbar|menu|menü|leiste|mobiles?))?"
    r"|reading list|leseliste|liste de lecture|links|mozilla firefox|imported( from .+)?"
    r"|unread|unsorted|(read )?archive|starred|liked",
    re.IGNORECASE,
)


def is_bookmarks(start: str) -> bool:
    return bool(_BROWSER.match(start) or _SERVICE.search(start, 0, 1000))


def own_folders(folders: Sequence[str]) -> tuple[str, ...]:
    """The subtopic that a bookmark's folders name, without those that the program made."""
    names = [name for folder in folders if (name := text.title(folder))]
    while names and _BUILT_IN.fullmatch(names[0]):
        del names[0]
    return ("/".join(names),) if names else ()


def read_bookmarks(content: str, origin: str) -> Iterator[Record | Skipped]:
    parser = _Parser("h3" if _BROWSER.match(content) else "h1")
    parser.feed(content)
    for link in parser.links:
        place, address = f"{origin}, line {link.line}", link.attributes.get("href") or ""
        document = linked(address, "".join(link.title)) if re.match(r"(?i)http", address) else None
        if document is None:
            yield Skipped(place, f'"{text.title(address)[:60]}" is no web address')
            continue
        # A note is not the page's text, which is still to be fetched.
        document = replace(document, emphasis=text.line("".join(link.note))[:MAX_EMPHASIS_CHARS])
        listed = link.attributes.get("subtopics")
        subtopics = own_folders(link.folders) if listed is None else tuple(cells.split(listed))
        yield Record(document, origin, place, subtopics, place=place, decided=False)


@dataclass(frozen=True)
class _Link:
    line: int
    attributes: dict[str, str | None]
    folders: tuple[str, ...]
    title: list[str] = field(default_factory=list)
    note: list[str] = field(default_factory=list)


class _Parser(HTMLParser):
    """Tag by tag, since the format closes few of them and so makes no sensible tree."""

    def __init__(self, heading: str) -> None:
        super().__init__()
        self.links: list[_Link] = []
        self._heading = heading
        self._folders: list[str] = []
        self._name: list[str] = []
        self._words: list[str] = []
        """Where text goes."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a":
            self.links.append(_Link(self.getpos()[0], dict(attrs), tuple(self._folders)))
            self._words, self._name = self.links[-1].title, []
        elif tag == self._heading:
            self._name = []
            self._words = [] if _MARKS & dict(attrs).keys() else self._name
        elif tag == "dd":
            self._words = self.links[-1].note if self.links and not self._name else []
        elif tag in ("dl", "ul", "ol"):
            self._folders.append("".join(self._name))
            self._words, self._name = [], []
            if len(self._folders) > MAX_DEPTH:
                raise ReadError(f"its folders are nested over {MAX_DEPTH} deep")
        elif tag in ("dt", "li"):
            self._words = []

    def handle_endtag(self, tag: str) -> None:
        if tag in ("dl", "ul", "ol"):
            del self._folders[-1:]
        if tag in ("a", "dl", self._heading):
            self._words = []

    def handle_data(self, data: str) -> None:
        self._words.append(data)
