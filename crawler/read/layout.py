"""A page flattened into blocks of text, and the elements that enclose them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.text import spaced

_NEVER_TEXT = frozenset({
    "script", "style", "template", "svg", "iframe", "object", "canvas", "video", "audio", "select",
    "textarea", "button", "rt", "annotation", "-comment",
})  # fmt: skip
_INLINE = frozenset({
    "a", "abbr", "b", "bdi", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i", "img",
    "ins", "kbd", "mark", "math", "mi", "mn", "mo", "mrow", "msub", "msup", "nobr", "q", "ruby",
    "s", "samp", "semantics", "small", "span", "strong", "sub", "sup", "time", "tt", "u", "var",
    "wbr",
})  # fmt: skip
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
# Text no longer than a label says nothing about where the prose is.
_LABEL_CHARS = 25


@dataclass(slots=True, eq=False)
class Box:
    """An element that is not inline. It holds the blocks from `start` up to `end`."""

    node: LexborNode
    tag: str
    parent: "Box | None"
    start: int
    end: int = 0

    def lineage(self, steps: int) -> Iterator["Box"]:
        """The box and its nearest ancestors."""
        box: Box | None = self
        while box and steps:
            yield box
            box, steps = box.parent, steps - 1

    @property
    def names(self) -> str:
        """What the page calls it: its classes, id and role."""
        said = self.node.attributes
        return f"{said.get('class') or ''} {said.get('id') or ''} {said.get('role') or ''}"


@dataclass(slots=True, eq=False)
class Block:
    """A run of text between two line breaks."""

    at: int
    text: str
    linked: str
    """The part of the text that is in links."""
    anchors: Sequence[LexborNode]
    box: Box
    weight: int
    """How much prose it holds."""

    @property
    def is_heading(self) -> bool:
        return self.box.tag in _HEADINGS


@dataclass(frozen=True)
class Layout:
    blocks: list[Block]
    boxes: list[Box]
    """Those that hold text, each after the ones inside it. The body is the last."""


def flatten(tree: LexborHTMLParser) -> Layout:
    """Walk the body once, without recursion: pages nest deeper than Python's stack."""
    root = tree.body or tree.create_node("body")
    blocks: list[Block] = []
    boxes: list[Box] = []
    body = box = Box(root, "body", None, 0)
    pieces: list[str] = []
    linked: list[str] = []
    anchors: list[LexborNode] = []
    open_links = 0

    def end_block() -> None:
        if text := spaced("".join(pieces)):
            in_links = spaced(" ".join(linked)) if linked else ""
            weight = len(text) - len(in_links) - _LABEL_CHARS
            blocks.append(
                Block(len(blocks), text, in_links, (*anchors,), box, weight if weight > 0 else 0)
            )
        del pieces[:], linked[:], anchors[:]

    entered: list[LexborNode] = []
    tags: list[str | None] = []
    node = root.first_child
    while True:
        if node is None:
            if not entered:
                break
            node, tag = entered.pop(), tags.pop()
            if tag == "a":
                open_links -= 1
            elif tag not in _INLINE:
                if pieces:
                    end_block()
                if len(blocks) > box.start:
                    box.end = len(blocks)
                    boxes.append(box)
                box = box.parent or body
        elif (piece := node.text_content) is not None:
            if pieces or not piece.isspace():
                pieces.append(piece)
                if open_links:
                    linked.append(piece)
        elif (tag := node.tag) not in _NEVER_TEXT and not (tag == "nav" and _is_menu(node)):
            if tag == "a":
                open_links += 1
                anchors.append(node)
            elif tag not in _INLINE:
                if pieces:
                    end_block()
                box = Box(node, tag or "", box, len(blocks))
            entered.append(node)
            tags.append(tag)
            node = node.first_child
            continue
        node = node.next
    end_block()
    body.end = len(blocks)
    return Layout(blocks, [*boxes, body])


def _is_menu(nav: LexborNode) -> bool:
    """Menus hold much of a page's markup, but a `nav` left unclosed holds the article too."""
    return nav.css_first("h1, p") is None


def prose_in(blocks: Iterable[Block]) -> int:
    return sum(block.weight for block in blocks)


def chars_in(blocks: Iterable[Block]) -> int:
    return sum(len(block.text) for block in blocks)
