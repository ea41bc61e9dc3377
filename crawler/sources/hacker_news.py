"""Stories on Hacker News, through Algolia's API."""

from dataclasses import dataclass

from crawler.documents import Candidate
from crawler.fetch.fetcher import Fetcher
from crawler.query import Query, Term
from crawler.sources import replies, syntax
from crawler.sources.replies import dig
from crawler.sources.search import Pages, Search

_OVERLAP_DAYS = 1
_PAGE_SIZE = 200
_MAX_ALTERNATIVES = 16


@dataclass(frozen=True)
class HackerNews:
    url: str = "https://hn.algolia.com/api/v1/search_by_date"
    delay: float = 0.4

    async def pages(self, fetcher: Fetcher, search: Search) -> Pages:
        query = syntax.for_the_web(search.query)
        if query is None:
            return
        sent = _only_words(query)
        options = syntax.alternatives(sent, _MAX_ALTERNATIVES) if sent else []
        matched = sent == query and syntax.is_spelled_out(query, options)
        start = int(search.start(_OVERLAP_DAYS).timestamp())
        # Pages reach only 1,000 stories, so each asks for those before the last instead. The
        # alternatives take turns, so that the newest of each come before the oldest of any.
        waiting = [(" ".join(map(syntax.web, option)), "") for option in options]
        while waiting:
            words, before = waiting.pop(0)
            body = await self._page(fetcher, words, f"created_at_i>{start}{before}")
            stories = replies.listed(body, "hits")
            yield replies.present(_candidate(story, matched) for story in stories)
            earlier = f",created_at_i<={dig(stories, len(stories) - 1, 'created_at_i')}"
            if stories and dig(body, "nbPages") not in (None, 0, 1) and earlier != before:
                waiting.append((words, earlier))

    async def _page(self, fetcher: Fetcher, words: str, times: str) -> object:
        params: dict[str, str | int] = {
            "query": words,
            "tags": "story",
            "numericFilters": times,
            "hitsPerPage": _PAGE_SIZE,
            "typoTolerance": "false",
            "queryType": "prefixNone",
            "restrictSearchableAttributes": "title,story_text",
        }
        reply = await fetcher.api(self.url, params, self.delay)
        body = replies.as_json(reply)
        if reply.status == 400:
            raise replies.refused(dig(body, "message"))
        replies.require_results(reply)
        return body


def _only_words(query: Query) -> Query | None:
    def is_term(leaf: syntax.Leaf) -> bool:
        return isinstance(leaf, Term)

    words = syntax.relaxed(query, is_term) or syntax.narrowed(query, is_term)
    return words and syntax.without_prefixes(words)


def _candidate(story: object, matched: bool) -> Candidate | None:
    title, own_text = dig(story, "title"), dig(story, "story_text")
    # The day on which a link was posted says nothing about its page.
    if linked := replies.candidate(dig(story, "url"), title, own_text, matched=matched):
        return linked
    if not title:
        return None
    return replies.candidate(
        f"https://news.ycombinator.com/item?id={dig(story, 'objectID')}",
        title,
        own_text,
        dig(story, "created_at"),
        complete=True,
        matched=matched,
        authors=[dig(story, "author")],
    )
