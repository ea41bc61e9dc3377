"""Times a first night, from the search to the digest, on each stack and on Nightsift."""

import argparse
import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.processes import NIGHTSIFT, Cost, cost, environment
from benchmarks.reading.pages import load
from benchmarks.speed.pages import Pages
from benchmarks.speed.sites import QUERY, Sites, serving

_STACKS = ("trafilatura", "resiliparse")
_SETTINGS: dict[str, dict[str, str]] = {"default": {}, "words": {"encoder": "none"}}


def write_examples(data: Path, file: Path) -> None:
    texts = [page.truth["text"] for page in load(data / "pages" / "articles")[:10]]
    rows = ({"text": text, "labels": ["ab"[at % 2]]} for at, text in enumerate(texts))
    file.write_text("\n".join(map(json.dumps, rows)))


def report(name: str, sites: Sites, spent: Cost) -> None:
    print(
        f"{name:<14}{sites.served:>7} pages{spent.seconds:>7.1f} s{spent.cpu_seconds:>7.1f} CPU-s"
        f"{sites.served / spent.cpu_seconds:>6.0f} a CPU-s{spent.megabytes:>6.0f} MB"
    )
    sites.served = 0


def count(file: Path, *tables: str) -> None:
    """So that a run which left work undone shows."""
    with closing(sqlite3.connect(file)) as database:
        rows = (database.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in tables)
        print("  stored:", ", ".join(map("{} {}".format, rows, tables)))


def measure(name: str, sites: Sites, home: Path) -> None:
    variables = environment(
        home, sites.search_url, max_results=sites.count, **_SETTINGS.get(name, {})
    )
    if name in _STACKS:
        stack = [sys.executable, "-m", "benchmarks.speed.stack", name, sites.search_url, str(home)]
        report(name, sites, cost(stack, variables))
        count(home / "pages.db", "pages")
        return
    topic = ["--query", QUERY, "--source", "searxng", "--example", str(home / "examples.jsonl")]
    add = [NIGHTSIFT, "topic", "add", "speed", *topic, "--user", "reader@example.org"]
    subprocess.run(add, env=variables, check=True, capture_output=True)
    report(name, sites, cost([NIGHTSIFT, "run"], variables))
    count(home / "nightsift.db", "verdicts", "embeddings", "outbox")
    report("  nothing new", sites, cost([NIGHTSIFT, "run"], variables))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds pages/")
    parser.add_argument("--only", nargs="+", choices=[*_STACKS, *_SETTINGS])
    parser.add_argument("--pages", type=int, default=5000)
    parser.add_argument("--latency", type=float, default=0, help="seconds before each reply")
    arguments = parser.parse_args()
    with serving(Pages(arguments.data / "pages"), arguments.pages, arguments.latency) as sites:
        for name in arguments.only or [*_STACKS, *_SETTINGS]:
            with TemporaryDirectory() as home:
                write_examples(arguments.data, Path(home) / "examples.jsonl")
                measure(name, sites, Path(home))


if __name__ == "__main__":
    main()
