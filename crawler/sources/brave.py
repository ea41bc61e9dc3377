"""Brave's web and news search."""

from dataclasses import dataclass, field

from crawler.documents import Candidate
from crawler.errors import SourceError
from crawler.fetch.fetcher import Fetcher
from crawler.sources import replies, syntax
from crawler.sources.replies import dig
from crawler.sources.search import Pages, Search

_OVERLAP_DAYS = 3
# Each page is paid for.
_WEB_PAGES = 3
_MAX_QUERY_CHARS, _MAX_QUERY_WORDS = 400, 50
_OWN_CODES = {"ja": "jp", "no": "nb", "pt": "pt-br", "zh": "zh-hans"}
_LACKING = ("fa", "id", "sw", "ur")


@dataclass(frozen=True)
class Brave:
    key: str = field(repr=False)
    url: str = "https://api.search.brave.com/res/v1"
    delay: float = 1

    async def pages(self, fetcher: Fetcher, search: Search) -> Pages:
        """Addresses alone: its standard plan gives no right to store titles or snippets."""
        if (query := syntax.for_the_web(search.query)) is None:
            return
        terms = syntax.web(query)
        if len(terms) > _MAX_QUERY_CHARS or len(terms.split()) > _MAX_QUERY_WORDS:
            limits = f"{_MAX_QUERY_CHARS} characters, {_MAX_QUERY_WORDS} words"
            raise replies.refused(f"it takes {limits}")
        window = f"{search.start(_OVERLAP_DAYS).date()}to{search.end.date()}"
        codes = [one.code for one in search.languages if one.code not in _LACKING]
        for language in [{"search_lang": _OWN_CODES.get(code, code)} for code in codes] or [{}]:
            params = {"q": terms, "freshness": window, "spellcheck": "false", **language}
            news = await self._page(fetcher, "news", {**params, "count": 50})
            yield _addresses(replies.listed(news, "results"))
            for page in range(_WEB_PAGES):
                web = await self._page(fetcher, "web", {**params, "count": 20, "offset": page})
                # An empty reply has no `web` at all.
                empty = dig(web, "type") == "search" and dig(web, "web") is None
                yield [] if empty else _addresses(replies.listed(web, "web", "results"))
                if not dig(web, "query", "more_results_available"):
                    break

    async def _page(self, fetcher: Fetcher, kind: str, params: dict[str, str | int]) -> object:
        headers = {"X-Subscription-Token": self.key, "Accept": "application/json"}
        reply = await fetcher.api(f"{self.url}/{kind}/search", params, self.delay, headers=headers)
        body = replies.as_json(reply)
        if reply.status in (401, 403) or "TOKEN" in str(dig(body, "error", "code")):
            raise SourceError("it refused the key; check NIGHTSIFT_BRAVE_KEY")
        if reply.status == 422:
            raise replies.refused(dig(body, "error", "detail"))
        if reply.status in (402, 429):
            raise replies.throttled("check your plan's limits")
        reply.require_success()
        return body


def _addresses(results: list[object]) -> list[Candidate]:
    return replies.present(map(replies.candidate, replies.each(results, "url")))
