"""A fetched page as a document."""

import asyncio

from crawler import text, urls
from crawler.documents import Document
from crawler.errors import ReadError
from crawler.fetch.fetcher import Fetcher
from crawler.fetch.reply import Reply
from crawler.read import workers
from crawler.read.html import decode_html, parse_html
from crawler.read.language import with_language, with_plain_language
from crawler.read.pdf import read_pdf
from crawler.read.plain import decode_plain
from crawler.read.sniffing import is_html, is_pdf


async def fetch_page(fetcher: Fetcher, url: str) -> Document:
    return await read_reply(await fetcher.page(url), url)


async def read_reply(reply: Reply, url: str) -> Document:
    """The document in the reply that a request for `url` ended with."""
    if urls.is_front_page(reply.url) and not urls.is_front_page(url) and _on_site(url, reply.url):
        raise ReadError("it is gone: the site redirects to its front page")
    body, address = reply.body, urls.clean(reply.url)
    content_type = reply.headers.get("content-type", "text/html")
    kind = content_type.partition(";")[0].strip().lower()
    # Servers mislabel, so the content decides where it is plain.
    if is_pdf(body) or (kind == "application/pdf" and not is_html(body)):
        reading = workers.read_async(read_pdf, body, address)
    elif is_html(body) or kind in ("text/html", "application/xhtml+xml"):
        reading = workers.read_async(decode_html, body, address, content_type)
    elif kind in ("text/plain", "text/markdown"):
        reading = workers.read_async(decode_plain, body, address, content_type)
    else:
        raise ReadError(f"it is {text.title(kind)}, not HTML, PDF or text")
    page = await reading
    return with_plain_language(page) or await asyncio.to_thread(with_language, page)


def read_html(html: str, url: str | None = None) -> Document:
    """The same reading in this process, and so without limits: for markup that can be trusted."""
    return with_language(parse_html(html, url))


def _on_site(url: str, other: str) -> bool:
    return urls.site(url) == urls.site(other)
