"""Whether saved pages raise an update when their furniture changes, and when their text does.

python -m benchmarks.updates DATA
"""

import random
import re
import sys
from collections import Counter
from collections.abc import Callable
from html import escape
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode

from benchmarks.reading.pages import Page, load
from crawler.changes import new_passages
from crawler.read.html import parse_html

_FURNITURE = "nav, aside, footer"
Edit = Callable[[LexborHTMLParser, LexborNode, Page], None]


def paragraphs(page: Page) -> list[str]:
    lines = (" ".join(line.split()) for line in page.truth["text"].splitlines())
    return [line for line in lines if len(line.split()) >= 25 and line.endswith(".")]


def insert(place: LexborNode, html: str) -> None:
    place.insert_after(LexborHTMLParser(html).css("body > *")[0])


def other_figures(tree: LexborHTMLParser, place: LexborNode, other: Page) -> None:
    """Every date and counter."""
    for node in list(tree.css("body")[0].traverse(include_text=True)):
        if node.tag == "-text" and re.search(r"\d", old := node.text_content or ""):
            node.replace_with(re.sub(r"\d", lambda digit: str((int(digit[0]) + 1) % 10), old))


def other_furniture(tree: LexborHTMLParser, place: LexborNode, other: Page) -> None:
    """Another site's menus, sidebars and footer."""
    for node in LexborHTMLParser(other.html).css(_FURNITURE)[:5]:
        tree.css("body")[0].insert_child(node)
    for node in reversed(tree.css("nav, footer")[:2]):
        node.decompose()


def advert(tree: LexborHTMLParser, place: LexborNode, other: Page) -> None:
    """Whole sentences, in the middle of the article."""
    insert(place, f'<div class="ad-slot"><p>{escape(paragraphs(other)[0])}</p></div>')


def added_paragraph(tree: LexborHTMLParser, place: LexborNode, other: Page) -> None:
    insert(place, f"<p>{escape(paragraphs(other)[0])}</p>")


def main(data: Path) -> None:
    edits: list[Edit] = [other_figures, other_furniture, advert, added_paragraph]
    pages = [
        p for name in ("articles", "mixed") for p in load(data / "pages" / name) if paragraphs(p)
    ]
    chance, tried = random.Random(0), 0
    raised: Counter[Edit] = Counter()
    for page in pages:
        before, own = parse_html(page.html), set(paragraphs(page))
        other = chance.choice([one for one in pages if one is not page])
        places = LexborHTMLParser(page.html).css("p")
        within = [at for at, node in enumerate(places) if " ".join(node.text().split()) in own]
        if not within or before.wall:
            continue
        tried += 1
        for edit in edits:
            tree = LexborHTMLParser(page.html)
            edit(tree, tree.css("p")[within[len(within) // 2]], other)
            after = parse_html(tree.html or "")
            raised[edit] += bool(new_passages(f"{before.title}\n{before.text}", after.text))
    for edit in edits:
        print(f"{edit.__name__}: an update on {raised[edit]} of {tried} pages")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
