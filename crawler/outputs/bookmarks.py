"""The bookmarks file that browsers import."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from html import escape

from crawler.inputs import cells
from crawler.outputs.hit import Hit

_HEAD = """<!DOCTYPE NETSCAPE-Bookmark-file-1>
<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">
<TITLE>Bookmarks</TITLE>
<H1>Bookmarks</H1>
<DL><p>
"""
_CLOSE = "</DL><p>\n"


def write_bookmarks(name: str, hits: Iterable[Hit]) -> Iterator[str]:
    """A hit goes in its first subtopic's folder, so the links, but no texts, are gathered first."""
    folders: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for hit in hits:
        if url := hit.document.url:
            path = hit.subtopics[0].split("/") if hit.subtopics else []
            said = f'HREF="{escape(url)}" SUBTOPICS="{escape(cells.joined(hit.subtopics))}"'
            folders[name, *path].append(f"<DT><A {said}>{escape(hit.document.title)}</A>\n")
    yield _HEAD
    opened: tuple[str, ...] = ()
    for folder, links in sorted(folders.items()):
        shared = max(depth for depth in range(len(opened) + 1) if opened[:depth] == folder[:depth])
        yield _CLOSE * (len(opened) - shared)
        yield from (f"<DT><H3>{escape(part)}</H3>\n<DL><p>\n" for part in folder[shared:])
        yield from links
        opened = folder
    yield _CLOSE * (len(opened) + 1)
