"""A web page as a document."""

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from crawler import text, urls
from crawler.documents import Document
from crawler.errors import ReadError
from crawler.fetch.fetcher import Fetcher
from crawler.read.main_text import main_text
from crawler.read.metadata import Metadata
from crawler.read.plain import read_plain
from crawler.read.walls import is_wall


async def fetch_page(fetcher: Fetcher, url: str) -> Document:
    reply = await fetcher.page(url)
    if urls.is_front_page(reply.url) and not urls.is_front_page(url) and _on_site(url, reply.url):
        raise ReadError("it is gone: the site redirects to its front page")
    content_type = reply.headers.get("content-type", "text/html")
    kind = content_type.partition(";")[0].strip().lower()
    if kind not in ("text/html", "application/xhtml+xml", "text/plain", "text/markdown"):
        raise ReadError(f"it is {text.title(kind)}, not HTML or text")
    _, content = html_to_unicode(content_type, reply.body)
    read = read_html if "html" in kind else read_plain
    return read(content, urls.clean(reply.url))


def read_html(html: str, url: str | None = None) -> Document:
    tree = LexborHTMLParser(html.encode(errors="replace"))
    metadata = Metadata(tree)
    title, published, canonical = metadata.title(), metadata.published(), metadata.canonical(url)
    body = text.body(main_text(tree) or metadata.description()).removeprefix(f"{title}\n")
    return Document(title, body, url or canonical, published, canonical, is_wall(title, body))


def _on_site(url: str, other: str) -> bool:
    return urls.site(url) == urls.site(other)
