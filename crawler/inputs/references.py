"""From the fields of a reference, in whatever format, to a record."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from crawler import identifiers, text
from crawler.documents import Document
from crawler.errors import ReadError
from crawler.inputs import cells, decisions
from crawler.inputs.bookmarks import own_folders
from crawler.inputs.columns import Fields, Role
from crawler.inputs.days import is_day_first, read_day
from crawler.inputs.links import address_in
from crawler.inputs.records import Record, Skipped, is_blank, within_limit
from crawler.read.authors import author_names

SUBTOPICS_NOTE = "Subtopics: "

_FORMATTING = re.compile(r"</?(?:i|b|em|strong|su[bp]|inf|scp?|span)(?: [^<>]*=[^<>]*)?>")
_NO_ABSTRACT = re.compile(r"\[?no abstract( is)?( available)?\.?\]?|n/?a|nan", re.IGNORECASE)
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_INITIALS = re.compile(r"\S [A-Z][A-Z.-]*, \S+ ")
_READERS = {Role.DOI: identifiers.doi, Role.ARXIV: identifiers.arxiv, Role.PMID: identifiers.pmid}


@dataclass(frozen=True)
class Entry:
    place: str
    fields: Fields


def read_entries(found: Iterable[Entry | Skipped], origin: str) -> Iterator[Record | Skipped]:
    """A file's entries together, since what one leaves unsaid depends on the others."""
    items = within_limit(found)
    entries = [item.fields for item in items if isinstance(item, Entry)]
    _settle_labels(entries)
    _drop_shared_addresses(entries)
    screened = any(map(decisions.votes, entries))
    day_first = is_day_first(_first(fields, Role.DATE) for fields in entries)
    for item in items:
        try:
            yield _record(item, origin, screened, day_first) if isinstance(item, Entry) else item
        except ReadError as error:
            yield Skipped(item.place, str(error))


def described(fields: Fields, title: str, body: str, day_first: bool | None) -> Document:
    """The document with that title and text, and all else that the fields say.

    Its language is left open: no example's is asked for, and guessing takes a third of the time.
    """
    url = next(filter(None, map(address_in, fields.get(Role.URL, ()))), None)
    names = _identifiers(fields, url)
    dated = _first(fields, Role.DATE)
    year = _YEAR.search(f"{_first(fields, Role.YEAR)} {dated}")
    document = Document(
        text.title(title),
        text.body(body),
        url or next(map(identifiers.address, names), None),
        read_day(dated, day_first),
        authors=_authors(fields.get(Role.AUTHORS, [])),
        identifiers=names,
        year=int(year[0]) if year else None,
    )
    if is_blank(document) and not document.url:
        raise ReadError("it has no title, text, web address or identifier")
    return document


def reference(fields: Fields, day_first: bool | None) -> Document:
    """Databases leave formatting in titles and abstracts, and stand-ins for a missing one."""
    title = _FORMATTING.sub("", _first(fields, Role.TITLE))
    body = text.without_markup("\n".join(dict.fromkeys(fields.get(Role.TEXT, ()))))
    abstract = "" if _NO_ABSTRACT.fullmatch(body) else body
    return described(fields, cells.unescaped(title), abstract, day_first)


def _settle_labels(entries: list[Fields]) -> None:
    labels = {label for fields in entries for label in fields.get(Role.LABEL, ())}
    role = Role.DECISION if decisions.are_votes(labels) else Role.SUBTOPICS
    for fields in entries:
        if Role.LABEL in fields:
            fields.setdefault(role, fields[Role.LABEL])


def _drop_shared_addresses(entries: list[Fields]) -> None:
    """Papers that all link to their database's front page would else be taken for one."""
    papers = [fields for fields in entries if fields.keys() & {Role.TEXT, Role.AUTHORS, *_READERS}]
    titled = {(_first(fields, Role.URL), _first(fields, Role.TITLE).lower()) for fields in papers}
    sharers = Counter(url for url, _ in titled)
    for fields in papers:
        if sharers[_first(fields, Role.URL)] > 1:
            fields.pop(Role.URL, None)


def _record(entry: Entry, origin: str, screened: bool, day_first: bool | None) -> Record:
    fields = entry.fields
    return Record(
        reference(fields, day_first),
        origin,
        _first(fields, Role.ID) or entry.place,
        _subtopics(fields),
        decisions.decision(decisions.votes(fields)) if screened else True,
        place=entry.place,
        decided=screened,
    )


def _first(fields: Fields, role: Role) -> str:
    return fields[role][0] if role in fields else ""


def _identifiers(fields: Fields, url: str | None) -> tuple[str, ...]:
    names = [
        read(found[0].rstrip(".,;") if (found := _DOI.search(value)) else value)
        for role, read in _READERS.items()
        for value in fields.get(role, ())
    ]
    at_address = url and identifiers.at_registry(url)
    return tuple(dict.fromkeys(filter(None, [*names, at_address])))


def _authors(values: list[str]) -> tuple[str, ...]:
    names = cells.split(values[0]) if len(values) == 1 else values
    if len(names) == 1:
        names = names[0].split(" and ")
    # One comma stands within a name, as in "Curie, Marie", unless initials come before it.
    if len(names) == 1 and (names[0].count(",") > 1 or _INITIALS.search(names[0])):
        names = names[0].split(",")
    return author_names(names, one_each=True)


def _subtopics(fields: Fields) -> tuple[str, ...]:
    notes = [note for note in fields.get(Role.NOTES, ()) if note.startswith(SUBTOPICS_NOTE)]
    listed = fields.get(Role.SUBTOPICS) or [note.removeprefix(SUBTOPICS_NOTE) for note in notes]
    paths = [path for cell in listed for path in cells.split(cell)]
    return tuple(paths) or own_folders(_first(fields, Role.FOLDER).split("/"))
