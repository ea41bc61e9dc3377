"""A web page as a document."""

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from crawler import text, urls
from crawler.documents import MAX_EMPHASIS_CHARS, Document
from crawler.errors import ReadError
from crawler.fetch.fetcher import Fetcher
from crawler.fetch.reply import Reply
from crawler.read.main_text import main_blocks
from crawler.read.metadata import Metadata
from crawler.read.plain import read_plain
from crawler.read.walls import is_wall

_HEADINGS = ("h1", "h2", "h3", "h4")


async def fetch_page(fetcher: Fetcher, url: str) -> Document:
    return await read_reply(await fetcher.page(url), url)


async def read_reply(reply: Reply, url: str) -> Document:
    """The document in the reply that a request for `url` ended with."""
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
    blocks = main_blocks(tree)
    content = "\n".join(block.text for block in blocks) or metadata.description()
    body = text.body(content).removeprefix(f"{title}\n")
    stressed = (block.text if block.box.tag in _HEADINGS else block.linked for block in blocks)
    emphasis = text.line(" ".join([metadata.keywords(), *stressed])[:MAX_EMPHASIS_CHARS])
    wall = is_wall(title, body)
    return Document(title, body, url or canonical, published, canonical, wall, emphasis)


def _on_site(url: str, other: str) -> bool:
    return urls.site(url) == urls.site(other)
