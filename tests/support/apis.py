"""Synthetic search APIs. Each pages through a list of numbered results, newest first."""

import json
import re
from datetime import UTC, datetime, timedelta

from tests.support.web import Answer, searxng

NOW = datetime(2027, 1, 20, 3, tzinfo=UTC)


def title(number):
    return f"Tide {number}"


def link(number):
    return f"https://a.example/{number}"


def searxng_api(numbers):
    return lambda request: searxng([{"url": link(n), "title": title(n)} for n in numbers])(request)


def atom(entries, total):
    return (
        '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:o="http://a9.com/-/spec/opensearch/1.1/">'
        f"<o:totalResults>{total}</o:totalResults>{''.join(entries)}</feed>"
    )


def paper(number, extra=""):
    return (
        f"<entry><id>http://arxiv.org/abs/2701.{number:05}v2</id><title>Tide\n {number}</title>"
        f"<summary>Where a&lt;b holds.</summary><published>2027-01-15T10:00:00Z</published>{extra}"
        "</entry>"
    )


def arxiv(numbers):
    def answer(request):
        start, size = int(request.params["start"]), int(request.params["max_results"])
        return atom(map(paper, numbers[start : start + size]), len(numbers))

    return answer


def europe_pmc(numbers):
    def answer(request):
        start = int(request.params["cursorMark"].replace("*", "0"))
        page = numbers[start : start + int(request.params["pageSize"])]
        results = [{"source": "PPR", "id": f"PPR{n}", "title": title(n)} for n in page]
        cursor = {"nextCursorMark": str(start + len(page))} if page else {}
        return json.dumps({"hitCount": len(numbers), "resultList": {"result": results}, **cursor})

    return answer


def work(number, **fields):
    abstract = {"water": [1], "High": [0]}
    known = {"id": f"https://openalex.org/W{number}", "abstract_inverted_index": abstract}
    return known | {"title": title(number), **fields}


def openalex(numbers):
    def answer(request):
        start = int(request.params["cursor"].replace("*", "0"))
        page = numbers[start : start + int(request.params["per_page"])]
        meta = {"count": len(numbers), "next_cursor": str(start + len(page)) if page else None}
        return json.dumps({"meta": meta, "results": list(map(work, page))})

    return answer


def pubmed(numbers):
    def answer(request):
        if request.path.endswith("efetch.fcgi"):
            records = (
                f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><ArticleTitle>"
                f"<i>{title(int(pmid) - 1)}</i></ArticleTitle></Article></MedlineCitation>"
                "</PubmedArticle>"
                for pmid in request.params["id"].split(",")
            )
            return f"<PubmedArticleSet>{''.join(records)}</PubmedArticleSet>"
        start, size = int(request.params["retstart"]), int(request.params["retmax"])
        ids = "".join(f"<Id>{n + 1}</Id>" for n in numbers[start : start + size])
        return f"<eSearchResult><Count>{len(numbers)}</Count><IdList>{ids}</IdList></eSearchResult>"

    return answer


def crossref(numbers):
    def answer(request):
        start, size = int(request.params["offset"]), int(request.params["rows"])
        items = [
            {"DOI": f"10.1000/{n}", "title": [title(n)]} for n in numbers[start : start + size]
        ]
        return json.dumps({"status": "ok", "message": {"items": items}})

    return answer


def _posted(numbers):
    return [(n, NOW - timedelta(minutes=5 * at + 1)) for at, n in enumerate(numbers)]


def hacker_news(numbers):
    def answer(request):
        before = re.search(r"<=(\d+)", request.params["numericFilters"])
        hits = [
            {"objectID": n, "title": title(n), "url": link(n), "created_at_i": int(at.timestamp())}
            for n, at in _posted(numbers)
            if not before or at.timestamp() <= int(before[1])
        ][:1000]
        size = int(request.params["hitsPerPage"])
        return json.dumps({"hits": hits[:size], "nbPages": -(-len(hits) // size)})

    return answer


def gdelt(numbers):
    def answer(request):
        first, last = request.params["startdatetime"], request.params["enddatetime"]
        articles = [
            {"url": link(n), "title": title(n)}
            for n, at in _posted(numbers)
            if first < f"{at:%Y%m%d%H%M%S}" < last
        ][: int(request.params["maxrecords"])]
        return json.dumps({"articles": articles} if articles else {})

    return answer


def tavily(numbers):
    def answer(request):
        size = json.loads(request.body)["max_results"]
        return json.dumps(
            {"results": [{"url": link(n), "title": title(n)} for n in numbers[:size]]}
        )

    return answer


def brave(numbers):
    def answer(request):
        if "/news/" in request.path:
            return json.dumps({"type": "news", "results": []})
        size = int(request.params["count"])
        end = (int(request.params["offset"]) + 1) * size
        page = [{"url": link(n), "title": title(n)} for n in numbers[end - size : end]]
        more = {"more_results_available": end < len(numbers)}
        web = {"web": {"results": page}} if page else {}
        return json.dumps({"type": "search", "query": more, **web})

    return answer


def bing_news(numbers):
    items = "".join(
        f"<item><title>{title(n)}</title><link>http://www.bing.com/news/apiclick.aspx?tid=1&amp;"
        f"url=https%3a%2f%2fa.example%2f{n}</link><pubDate>Tue, 19 Jan 2027 10:00:00 GMT</pubDate>"
        "</item>"
        for n in numbers[:12]
    )
    return Answer(f"<rss><channel>{items}</channel></rss>")
