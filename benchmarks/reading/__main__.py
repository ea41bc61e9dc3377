"""Main text, dates, walls and speed on saved pages, beside trafilatura."""

import argparse
import time
from dataclasses import dataclass
from pathlib import Path

import trafilatura
from trafilatura.settings import Document

from benchmarks.reading.pages import MEASURES, Page, load
from crawler.read.html import decode_html
from crawler.read.page import read_html

_ROUNDS = 3


@dataclass(frozen=True)
class Reading:
    text: str
    date: str | None = None
    wall: bool = False


def nightsift(html: str) -> Reading:
    page = read_html(html)
    return Reading(page.text, str(page.published) if page.published else None, page.wall)


def peer(html: str) -> Reading:
    return Reading(trafilatura.extract(html, include_comments=False) or "")


def peer_with_metadata(html: str) -> Reading:
    page = trafilatura.bare_extraction(html, include_comments=False, with_metadata=True)
    return Reading(page.text or "", page.date) if isinstance(page, Document) else Reading("")


READERS = {
    "nightsift": nightsift,
    "trafilatura, text only": peer,
    "trafilatura, metadata": peer_with_metadata,
}


def timed(pages: list[Page]) -> dict[str, tuple[list[Reading], float]]:
    """Each reader's readings, and its CPU milliseconds a page in its fastest round.

    The readers take turns, so that a busy spell slows them alike.
    """
    results: dict[str, tuple[list[Reading], float]] = {}
    for _ in range(_ROUNDS):
        for label, read in READERS.items():
            start = time.process_time()
            readings = [read(page.html) for page in pages]
            milliseconds = 1000 * (time.process_time() - start) / len(pages)
            if label not in results or milliseconds < results[label][1]:
                results[label] = readings, milliseconds
    return results


def quality(name: str, pairs: list[tuple[Page, Reading]]) -> str:
    f1 = MEASURES[name]([(page, reading.text) for page, reading in pairs])
    dates = [(page.truth["date"][:10], got.date) for page, got in pairs if page.truth.get("date")]
    right = sum(true == got for true, got in dates)
    none = sum(got is None for _, got in dates)
    walls = sum(reading.wall for _, reading in pairs)
    dated = f"{right}/{len(dates) - right - none}/{none}"
    return f"F1 {f1:.3f}  dates right/wrong/none {dated:<10}  walls {walls} of {len(pairs)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds pages/ and userfiles/")
    data = parser.parse_args().data
    for name in MEASURES:
        pages = load(data / "pages" / name)
        for label, (readings, milliseconds) in timed(pages).items():
            pairs = list(zip(pages, readings, strict=True))
            print(f"{name}: {label}, {milliseconds:.2f} ms a page")
            for half, part in (("tuned", pairs[::2]), ("held out", pairs[1::2]), ("all", pairs)):
                print(f"  {half:<9} {quality(name, part)}")
    walls = [decode_html(file.read_bytes()).wall for file in (data / "userfiles/walls").iterdir()]
    print(f"walls recognised: {sum(walls)} of {len(walls)}")


if __name__ == "__main__":
    main()
