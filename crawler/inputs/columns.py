"""What the columns, tags and fields of all formats mean."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache


class Role(Enum):
    ID = auto()
    TITLE = auto()
    TEXT = auto()
    URL = auto()
    DOI = auto()
    PMID = auto()
    ARXIV = auto()
    AUTHORS = auto()
    DATE = auto()
    YEAR = auto()
    SUBTOPICS = auto()
    FOLDER = auto()
    DECISION = auto()
    EXCLUSION = auto()
    LABEL = auto()
    """A decision or a subtopic, as its values show."""
    NOTES = auto()


# In order of preference. The short ones are the tags of RIS, MEDLINE and Web of Science.
_NAMES = {
    Role.ID: "ut, id, key, record id",
    Role.TITLE: "title, article title, document title, primary title, item title, paper title,"
    " ti, t1, headline, titel, titre, título, original title, tt, book title, bti, bt, ct",
    Role.TEXT: "text, abstract, abstract note, ab, n2, notes abstract, original abstract, summary,"
    " content, body, description, zusammenfassung, résumé, resumen",
    Role.URL: "url, urls, link, ur, address, article url, document url, full text link, pdf link,"
    " ee, lk, l2, howpublished",
    Role.DOI: "doi, do, di, item doi, doi link, aid, lid, l3",
    Role.PMID: "pmid, pubmed id, medline pmid, pm",
    Role.ARXIV: "arxiv, arxiv id, eprint",
    Role.AUTHORS: "authors, author, author names, fau, af, au, a1, first authors",
    Role.DATE: "published, publication date, date of publication, date, issued, y1",
    Role.YEAR: "year, publication year, published year, pub year, py",
    Role.SUBTOPICS: "subtopics, subtopic",
    Role.FOLDER: "folder",
    Role.DECISION: "relevant, asreview label, final included, included final, label included,"
    " included label, included, include, included flag, inclusion, decision, final decision,"
    " screening decision, relevance, include/exclude, label abstract screening",
    Role.EXCLUSION: "exclude, excluded",
    Role.LABEL: "label, labels",
    Role.NOTES: "notes, note, n1, annote, annotation, manual tags",
}

Fields = dict[Role, list[str]]


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


_COLUMNS = {
    _plain(name): (role, rank)
    for role, names in _NAMES.items()
    for rank, name in enumerate(names.split(","))
}


@lru_cache(maxsize=1000)
def column(name: str) -> tuple[Role, int] | None:
    """A name's role and its rank there, whatever its case, spaces and punctuation."""
    return _COLUMNS.get(_plain(name))


def fields(named: Iterable[tuple[str, str]]) -> Fields:
    """For each role, the values under its best name that has any. All notes are kept."""
    found: Fields = {}
    ranks: dict[Role, int] = {}
    for name, value in named:
        if (known := column(name)) and (value := value.strip()):
            role, rank = known
            best = ranks.setdefault(role, rank)
            if rank == best or role is Role.NOTES:
                found.setdefault(role, []).append(value)
            elif rank < best:
                found[role], ranks[role] = [value], rank
    return found
