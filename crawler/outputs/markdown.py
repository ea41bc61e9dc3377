"""Markdown, for people to read."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from crawler import text
from crawler.outputs.hit import Hit

_EXCERPT_CHARS = 400
_SYNTAX = re.compile(r"[\\`*_\[\]#|~$]|^[-+=]|(?<=\d)[.)](?= |$)")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def write_markdown(name: str, hits: Iterable[Hit]) -> Iterator[str]:
    yield f"# {_escaped(name)}\n"
    for hit in hits:
        document = hit.document
        title = _escaped(document.title or document.url or "Untitled")
        facts = (
            "; ".join(document.authors),
            str(document.published or hit.year or ""),
            "; ".join(hit.subtopics),
        )
        blocks = (
            f"## {_link(title, document.url) if document.url else title}",
            _escaped(" · ".join(filter(None, facts))),
            _escaped(hit.abstract(_EXCERPT_CHARS)),
            ", ".join(_link(f"Also at {_escaped(url)}", url) for url in hit.also_at),
        )
        yield "".join(f"\n{block}\n" for block in blocks if block)


def _link(words: str, url: str) -> str:
    return f"[{words}]({quote(url, safe='%/:?#@!$&*+,;=')})"


def _escaped(words: str) -> str:
    return _SYNTAX.sub(r"\\\g<0>", text.line(words)).translate(_ENTITIES)
