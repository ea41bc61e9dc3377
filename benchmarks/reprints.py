"""Real texts, and made-up syndicated copies of them."""

import gzip
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from difflib import SequenceMatcher
from pathlib import Path
from random import Random

from crawler import text
from crawler.read.page import read_html


@dataclass(frozen=True)
class Story:
    title: str
    text: str
    filed: datetime | None = None


def load_stories(data: Path) -> Iterator[tuple[str, list[Story]]]:
    for name in ("reuters90", "arxiv", "20newsgroups"):
        with gzip.open(data / "corpora" / f"{name}.jsonl.gz") as lines:
            rows = [json.loads(line) for line in lines]
        filed = [row.get("date") if name == "reuters90" else None for row in rows]
        yield name, [_story(row, time) for row, time in zip(rows, filed, strict=True)]
    with gzip.open(data / "corpora" / "webkb.jsonl.gz") as lines:
        read = [read_html(row["html"]) for row in map(json.loads, lines)]
    yield "webkb", [Story(page.title, page.text) for page in read[::2] + read[1::2]]
    pages = [page for name in ("articles", "mixed") for page in _truth(data, name)]
    yield "pages", [_story(page, None) for page in pages[::2] + pages[1::2]]


def is_repeat(one: Story, other: Story) -> bool:
    """Whether two of a corpus's documents are one story, by a rule that the product doesn't use.

    They agree in 90% of their words, in order, and in every figure. Or, like a correction or an
    update, they came over the wire within a day and agree in half their words, and the shorter
    headline and list of figures are half and 80% in the other.
    """
    words = [text.words(story.text) for story in (one, other)]
    agreement = SequenceMatcher(None, words[0], words[1], autojunk=False).ratio()
    figures = [{word for word in some if word.isdigit()} for some in words]
    if agreement >= 0.9 and figures[0] == figures[1]:
        return True
    soon = one.filed and other.filed and abs(one.filed - other.filed) < timedelta(days=1)
    headlines = [set(text.words(story.title)) for story in (one, other)]
    return bool(soon) and agreement >= 0.5 and _within(headlines, 0.5) and _within(figures, 0.8)


class Syndicator:
    """Each copy gets another headline, and real pages' furniture above and below its text."""

    def __init__(self, data: Path, others: list[Story]) -> None:
        self._chance = Random(0)
        self._others = others
        self._furniture = [
            str(line) for page in _truth(data, "multilingual") for line in page["without"]
        ]

    @property
    def kinds(self) -> dict[str, Callable[[Story], tuple[Story, Story]]]:
        """Ways to get two versions of a story."""
        return {
            "reprinted": lambda story: (story, self._reprint(story.text)),
            "trimmed": lambda story: (story, self._reprint(self._trim(story.text))),
            "new lead": lambda story: (story, self._reprint(self._add_lead(story.text))),
            "edited": lambda story: (story, self._reprint(self._edit(story.text))),
            "two outlets": lambda story: (
                self._reprint(self._trim(story.text)),
                self._reprint(self._add_lead(story.text)),
            ),
        }

    def _reprint(self, body: str) -> Story:
        headline = " ".join(self._chance.sample(body.split()[:60], 7))
        above, *below = self._chance.sample(self._furniture, 3)
        return Story(headline, "\n".join([above, body, *below]))

    def _trim(self, body: str) -> str:
        words = body.split()
        return " ".join(words[: round(len(words) * self._chance.uniform(0.5, 0.9))])

    def _add_lead(self, body: str) -> str:
        lead = self._chance.choice(self._others).text.split()[: self._chance.randint(10, 30)]
        return " ".join([*lead, body])

    def _edit(self, body: str) -> str:
        """One word in 30 gives way to another, figures aside."""
        words = body.split()
        plain = [at for at, word in enumerate(words) if word.isalpha()]
        for at in self._chance.sample(plain, min(len(plain), len(words) // 30)):
            words[at] = words[self._chance.choice(plain)]
        return " ".join(words)


def _within(sets: list[set[str]], share: float) -> bool:
    return len(sets[0] & sets[1]) >= share * min(map(len, sets))


def _truth(data: Path, name: str) -> list[dict[str, str]]:
    return list(json.loads((data / "pages" / name / "truth.json").read_bytes()).values())


def _story(row: dict[str, str], filed: str | None) -> Story:
    time = datetime.fromisoformat(filed) if filed else None
    return Story(text.title(row.get("title") or ""), text.body(row["text"]), time)
