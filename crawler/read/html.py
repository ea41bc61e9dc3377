"""HTML as a document."""

from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from crawler import text, urls
from crawler.documents import MAX_EMPHASIS_CHARS, MAX_LINKS, Document
from crawler.read import byline, walls
from crawler.read.layout import Block, Layout, flatten
from crawler.read.main_text import main_blocks
from crawler.read.metadata import read_metadata


def decode_html(data: bytes, url: str | None = None, content_type: str | None = None) -> Document:
    return parse_html(html_to_unicode(content_type, data)[1], url)


def parse_html(html: str, url: str | None = None) -> Document:
    """The language is still only the one that the page declares."""
    tree = LexborHTMLParser(html.encode(errors="replace"))
    stated = read_metadata(tree, url)
    layout = flatten(tree)
    headline = _headline(layout, stated.title)
    blocks = main_blocks(layout, headline, is_article=stated.is_article)
    address = url or stated.canonical
    if walls.is_notice(html, stated, layout, blocks):
        return Document(stated.title, "", address, wall=True)
    teaser = walls.teaser(stated, layout, blocks, headline)
    if teaser is not None:
        blocks = teaser
    content = "\n".join(block.text for block in blocks) or stated.description
    stressed = (block.text if block.is_heading else block.linked for block in blocks)
    near = byline.surroundings(layout, headline, blocks)
    return Document(
        title=stated.title,
        text=text.body(content).removeprefix(f"{stated.title}\n"),
        url=address,
        published=byline.published(stated, near, address),
        canonical=stated.canonical,
        wall=teaser is not None,
        emphasis=text.line(" ".join([stated.keywords, *stressed])[:MAX_EMPHASIS_CHARS]),
        authors=stated.authors or byline.authors(near),
        language=stated.language,
        identifiers=stated.identifiers,
        feed=stated.feed,
        links=tuple(_links(blocks, stated.base or address, address)),
    )


def _headline(layout: Layout, title: str) -> Block | None:
    headings = [block for block in layout.blocks if block.is_heading]
    named = [one for one in headings if len(one.text) > 0.4 * len(title) and one.text in title]
    highest = named or [one for one in headings if one.box.tag == "h1"]
    return min(highest, key=lambda one: one.box.tag, default=None)


def _links(blocks: list[Block], base: str | None, own: str | None) -> Iterator[str]:
    seen = {own}
    targets = (anchor.attrs.sget("href") for block in blocks for anchor in block.anchors)
    for target in dict.fromkeys(targets):
        if not target or target.startswith("#") or not (link := urls.absolute(target, base)):
            continue
        if (link := urls.clean(link)) not in seen:
            seen.add(link)
            yield link
            if len(seen) > MAX_LINKS:
                return
