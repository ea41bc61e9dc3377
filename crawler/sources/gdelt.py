"""News from GDELT's DOC API, which searches 65 languages through English translations."""

import json
import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from crawler.documents import Candidate
from crawler.fetch.fetcher import Fetcher
from crawler.fetch.reply import Reply
from crawler.query import AllOf, AnyOf, Query, Site
from crawler.sources import replies, syntax
from crawler.sources.replies import dig
from crawler.sources.search import Pages, Search

_OVERLAP_DAYS = 1
_KEPT = timedelta(days=88)
_PAGE_SIZE = 250
_MIN_WORD_CHARS = 3
_SHORTEST_WINDOW = timedelta(hours=1)
_REMEDY = "for dependable news, set NIGHTSIFT_SEARXNG_URL or follow feeds"
_STRAY_BACKSLASH = re.compile(r'(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|\\')
_PADDING = re.compile(r" (?=[,.:;?!%)](?: |$))|(?<=\() ")


@dataclass(frozen=True)
class Gdelt:
    url: str = "https://api.gdeltproject.org/api/v2/doc/doc"
    delay: float = 5

    async def pages(self, fetcher: Fetcher, search: Search) -> Pages:
        if (wanted := syntax.for_the_web(search.query)) is None:
            return
        # Of `AI OR robots` it gets the option that it can take, and of `AI law` the word.
        narrower = syntax.narrowed(wanted, _can_express)
        if (query := narrower or syntax.relaxed(wanted, _can_express)) is None:
            return
        terms, whole = render(query)
        matched = whole and narrower is not None
        names = [language.name.lower() for language in search.languages] or ["english"]
        terms += " " + _group([f"sourcelang:{name}" for name in names])
        windows = [(max(search.start(_OVERLAP_DAYS), search.end - _KEPT), search.end)]
        while windows:
            first, last = windows.pop()
            articles = await self._page(fetcher, terms, first, last)
            yield replies.present(_candidate(article, matched) for article in articles)
            # There is no paging. The halves overlap, since both ends of a window are left out.
            if len(articles) >= _PAGE_SIZE and last - first > _SHORTEST_WINDOW:
                middle = first + (last - first) / 2
                windows += [(first, middle + timedelta(seconds=1)), (middle, last)]

    async def _page(
        self, fetcher: Fetcher, terms: str, first: datetime, last: datetime
    ) -> list[object]:
        params: dict[str, str | int] = {
            "query": terms,
            "mode": "artlist",
            "format": "json",
            "sort": "datedesc",
            "maxrecords": _PAGE_SIZE,
            "startdatetime": f"{first:%Y%m%d%H%M%S}",
            "enddatetime": f"{last:%Y%m%d%H%M%S}",
        }
        return _articles(await fetcher.api(self.url, params, self.delay))


def render(query: Query) -> tuple[str, bool]:
    """Words and flat OR groups, and whether they say all that the query asks for."""
    groups = _groups(query)
    terms = [_group([_spell(leaf) for leaf in group]) for group in groups]
    excluded = query.excluded if isinstance(query, AllOf) else ()
    terms += [f"-{_spell(part)}" for part in excluded if not isinstance(part, AllOf | AnyOf)]
    return " ".join(terms), syntax.is_spelled_out(query, groups)


def _groups(query: Query) -> list[list[syntax.Leaf]]:
    """Groups can't nest, so an option that needs several is reduced to its narrowest."""
    match query:
        case AllOf(required):
            return [group for part in required for group in _groups(part)]
        case AnyOf(options):
            return [[leaf for option in options for leaf in min(_groups(option), key=len)]]
        case _:
            return [[query]]


def _group(terms: list[str]) -> str:
    return f"({' OR '.join(terms)})" if terms[1:] else terms[0]


def _spell(leaf: syntax.Leaf) -> str:
    return f"domain:{leaf.domain}" if isinstance(leaf, Site) else syntax.quoted(leaf.words)


def _can_express(leaf: syntax.Leaf) -> bool:
    if isinstance(leaf, Site):
        return True
    is_word = re.fullmatch(r"[a-zA-Z0-9 '.-]+", leaf.words) and not leaf.prefix
    return bool(is_word) and len(leaf.words) >= _MIN_WORD_CHARS


def _articles(reply: Reply) -> list[object]:
    content = reply.body.decode(errors="replace").strip()
    is_sentence = content[:1].isalpha() and len(content) < 1000
    if reply.status == 429 or (is_sentence and "limit requests" in content):
        raise replies.throttled(_REMEDY)
    reply.require_success()
    if is_sentence:
        raise replies.refused(content)
    try:
        body = json.loads(_STRAY_BACKSLASH.sub(r"\1", content), strict=False)
    except ValueError as error:
        raise replies.malformed() from error
    return [] if body == {} else replies.listed(body, "articles")


def _candidate(article: object, matched: bool) -> Candidate | None:
    title = _PADDING.sub("", replies.plain_line(dig(article, "title")))
    seen = str(dig(article, "seendate"))
    published = f"{seen[:4]}-{seen[4:6]}-{seen[6:8]}"
    return replies.candidate(dig(article, "url"), title, "", published, matched=matched)
