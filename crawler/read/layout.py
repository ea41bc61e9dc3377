"""A page flattened into blocks of text, and the elements that enclose them."""

from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

_INLINE = frozenset({
    "a", "abbr", "b", "bdi", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i", "img",
    "ins", "kbd", "mark", "nobr", "q", "s", "samp", "small", "span", "strong", "sub", "sup", "time",
    "tt", "u", "var", "wbr",
})  # fmt: skip


@dataclass(slots=True)
class Box:
    """An element that is not inline. It holds the blocks from `start` up to `end`."""

    node: LexborNode
    tag: str
    parent: "Box | None"
    start: int
    end: int = 0
    score: float = 0


@dataclass(frozen=True, slots=True)
class Block:
    """A run of text between two line breaks."""

    text: str
    linked: str
    """The part of the text that is in links."""
    box: Box

    @property
    def prose_chars(self) -> int:
        return max(0, len(self.text) - len(self.linked))


@dataclass
class Layout:
    blocks: list[Block] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)


def flatten(root: LexborNode) -> Layout:
    """Walk the tree once, without recursion: pages nest deeper than Python's stack."""
    layout = Layout()
    box = Box(root, "", None, 0)
    layout.boxes.append(box)
    pieces: list[str] = []
    linked: list[str] = []
    open_links = 0

    def end_block() -> None:
        if text := " ".join("".join(pieces).split()):
            layout.blocks.append(Block(text, " ".join(" ".join(linked).split()), box))
        pieces.clear()
        linked.clear()

    entered: list[tuple[LexborNode, str]] = []
    node = root.first_child
    while node is not None or entered:
        if node is None:
            element, tag = entered.pop()
            if tag == "a":
                open_links -= 1
            elif tag not in _INLINE:
                end_block()
                box.end = len(layout.blocks)
                box = box.parent or box
            node = element.next
        elif (tag := node.tag or "-").startswith("-"):
            if piece := node.text_content:
                pieces.append(piece)
                if open_links:
                    linked.append(piece)
            node = node.next
        else:
            if tag == "a":
                open_links += 1
            elif tag not in _INLINE:
                end_block()
                box = Box(node, tag, box, len(layout.blocks))
                layout.boxes.append(box)
            entered.append((node, tag))
            node = node.first_child
    end_block()
    box.end = len(layout.blocks)
    return layout
