"""What a page says about itself, in meta tags, JSON-LD and microdata."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler import identifiers, text, urls
from crawler.dates import parse_date, written_dates
from crawler.read.authors import author_names
from crawler.read.feed_link import site_feed

# The most dependable first. Meta tags' names are compared by their letters alone.
_DATE_NAMES = (
    "citationonlinedate", "citationpublicationdate", "citationdate", "articlepublishedtime",
    "datepublished", "ogpublishedtime", "ogarticlepublishedtime", "articlepublished",
    "parselypubdate", "sailthrudate", "prismpublicationdate", "dcdateissued", "dctermsissued",
    "publishdate", "publisheddate", "publicationdate", "pubdate", "dctermscreated",
    "dcdatecreated", "dcdate", "dctermsdate", "date",
)  # fmt: skip
_AUTHOR_NAMES = ("author", "articleauthor", "dccreator", "dctermscreator", "parselyauthor", "byl")
_DOI_NAMES = (
    "citationdoi", "bepresscitationdoi", "prismdoi", "dcidentifierdoi", "dcidentifier", "doi",
)  # fmt: skip
_NAMING = ("property", "name", "itemprop", "http-equiv")
_WORK = re.compile(r"Article|Posting|Report|Recipe|Review")
_SEPARATOR = r" [|·•»–—-] | :: |[_|｜]"
_NOT_LETTERS = re.compile(r"[^a-z]")
_LINKED_DATA = "script[type='application/ld+json']"

Tags = defaultdict[str, list[str]]
Thing = dict[str, Any]


@dataclass(frozen=True)
class Metadata:
    title: str
    description: str
    keywords: str
    published: date | None
    authors: tuple[str, ...]
    language: str | None
    identifiers: tuple[str, ...]
    canonical: str | None
    base: str | None
    """What relative links start from, if not the page's own address."""
    feed: str | None
    is_article: bool
    is_paid: bool


def read_metadata(tree: LexborHTMLParser, url: str | None) -> Metadata:
    tags: Tags = defaultdict(list)
    for node in tree.tags("meta"):
        said = node.attributes
        name = next(filter(None, map(said.get, _NAMING)), None)
        if name and (content := (said.get("content") or "").strip()):
            tags[_NOT_LETTERS.sub("", name.lower())].append(content)
    things = [thing for script in tree.css(_LINKED_DATA) for thing in _things(script.text())]
    works = [thing for thing in things if _WORK.search(str(thing.get("@type")))]
    described = works + [thing for thing in things if "Page" in str(thing.get("@type"))]
    lang = tree.root and tree.root.attrs.sget("lang")
    declared = lang or _first(tags, "contentlanguage", "oglocale")
    base = _href(tree, "base", url)
    return Metadata(
        title=_title(tree, tags),
        description=_first(tags, "description", "ogdescription"),
        keywords=_first(tags, "citationkeywords", "keywords"),
        published=next(filter(None, map(_date, _stated_dates(tree, tags, described))), None),
        authors=_authors(tags, described, things),
        language=declared.strip().lower().replace("_", "-") or None,
        identifiers=_identifiers(tags, works),
        canonical=_canonical(_href(tree, "link[rel=canonical]", url), url),
        base=base,
        feed=site_feed(tree, url, base),
        is_article=bool(works) or _first(tags, "ogtype").lower() == "article",
        is_paid=_first(tags, "articlecontenttier") == "locked"
        or any(str(one.get("isAccessibleForFree")).lower() == "false" for one in described),
    )


def _href(tree: LexborHTMLParser, selector: str, url: str | None) -> str | None:
    node = tree.css_first(selector)
    href = node.attrs.sget("href") if node else ""
    return urls.absolute(href, url) if href else None


def _first(tags: Tags, *names: str) -> str:
    return next((tags[name][0] for name in names if tags[name]), "")


def _things(script: str) -> list[Thing]:
    """The outermost objects: those further in are comments, citations and related pages."""
    try:
        top = _objects(json.loads(script, strict=False))
    except (ValueError, RecursionError):
        return []
    return top + [
        part for one in top for key in ("@graph", "mainEntity") for part in _objects(one.get(key))
    ]


def _objects(value: object) -> list[Thing]:
    return [one for one in _listed(value) if isinstance(one, dict)]


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _title(tree: LexborHTMLParser, tags: Tags) -> str:
    """The headline, without the site's name where the page lets the two be told apart."""
    stated = text.title(text.without_markup(_first(tags, "citationtitle", "ogtitle")))
    site = text.title(_first(tags, "ogsitename"))
    if stated in ("", site):
        tab = next(filter(_is_tab, tree.tags("title")), None)
        stated = text.title(tab.text() if tab else "") or stated
    headings = [text.title(node.text()) for node in tree.tags("h1")[:10]]
    if not stated:
        return next(filter(None, headings), "")
    for heading in headings:
        if len(heading) > 0.4 * len(stated) and heading != site and _is_part(heading, stated):
            return heading
    rest = stated.removesuffix(site)
    separator = re.search(rf"(?:{_SEPARATOR})$", rest)
    if separator:
        return rest[: separator.start()]
    headline, _, suffix = stated.rpartition(" | ")
    return headline if len(headline) > len(suffix) else stated


def _is_tab(title: LexborNode) -> bool:
    """Drawings have titles too."""
    return title.parent is not None and title.parent.tag in ("head", "body")


def _is_part(heading: str, title: str) -> bool:
    """Whether the title is the heading with something set off before or after it."""
    before, found, after = title.partition(heading)
    return bool(found) and (
        before.endswith((" | ", " · ")) if before else bool(re.match(_SEPARATOR, after))
    )


def _stated_dates(tree: LexborHTMLParser, tags: Tags, described: list[Thing]) -> Iterator[object]:
    yield from (tags[name][0] for name in _DATE_NAMES[:4] if tags[name])
    yield from (thing.get("datePublished") for thing in described)
    yield from (tags[name][0] for name in _DATE_NAMES[4:] if tags[name])
    marked = tree.css("[itemprop~=datePublished], time[pubdate]")
    # Among several, nothing says which one dates the page.
    if len(marked) == 1:
        said = marked[0].attributes
        yield said.get("datetime") or said.get("content") or marked[0].text()


def _date(value: object) -> date | None:
    return parse_date(value) or next(written_dates(str(value)[:100]), None)


def _authors(tags: Tags, described: list[Thing], things: list[Thing]) -> tuple[str, ...]:
    if cited := tags["citationauthor"]:
        return author_names(cited, one_each=True)
    by_id = {str(thing["@id"]): thing for thing in things if "@id" in thing}
    linked = []
    for author in next((_listed(one["author"]) for one in described if one.get("author")), []):
        if isinstance(author, dict):
            author = author.get("name") or by_id.get(str(author.get("@id")), {}).get("name")
        if isinstance(author, str):
            linked.append(author)
    stated = (linked, *(tags[name] for name in _AUTHOR_NAMES))
    return next(filter(None, map(author_names, stated)), ())


def _identifiers(tags: Tags, works: list[Thing]) -> tuple[str, ...]:
    # A news story's `sameAs` may be the study that it reports on.
    papers = [work for work in works if "ScholarlyArticle" in str(work["@type"])][:1]
    linked = [
        one
        for paper in papers
        for key in ("identifier", "sameAs", "@id")
        for one in _listed(paper.get(key))
    ]
    values = [one.get("value") if isinstance(one, dict) else one for one in linked]
    stated = [value for name in _DOI_NAMES for value in tags[name]] + values
    found = (
        next(filter(None, map(identifiers.doi, stated)), None),
        identifiers.arxiv(_first(tags, "citationarxivid")),
        identifiers.pmid(_first(tags, "citationpmid")),
    )
    return tuple(dict.fromkeys(filter(None, found)))


def _canonical(named: str | None, url: str | None) -> str | None:
    """The page's own name for itself. It can't name another site's page, or the front page."""
    if named is None or urls.is_front_page(named):
        return None
    return urls.clean(named) if url is None or urls.site(named) == urls.site(url) else None
