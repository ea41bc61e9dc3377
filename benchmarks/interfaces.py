"""Times the commands, pages and API routes on a small topic and on a large one.

python -m benchmarks.interfaces DATA
"""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.collection import fill, signed_in
from benchmarks.processes import NIGHTSIFT, environment
from benchmarks.tasks import Labelled, load_corpus
from benchmarks.web import serving
from nightsift.installation import open_installation
from nightsift.settings import load_settings

# Hits, and examples.
SIZES = ((1000, 10), (100_000, 2000))
COMMANDS = """
--help
topic list
topic show t
example list t
hits t --limit 20
hits t --search galaxy
hits t --json
rate t {page} relevant
why t {page}
why t {unseen}
suggest t
export t --format csv
export t --format ris
export t --format topic -o {home}/t.json
import {home}/t.json --name copy
read {home}/examples.jsonl
sift {home}/stream.jsonl --examples {home}/examples.jsonl
evaluate t --method auto
backup {home}/backup.db
run t
doctor
"""
REQUESTS = """
GET /
GET /topics/new
GET /topics/1
GET /topics/1/settings
GET /topics/1/examples
GET /topics/1/hits/{hit}
GET /topics/1/export?format=csv
GET {feed}
GET /account
GET /account/export
GET /admin
POST /topics/1/hits/{hit} do=yes
POST /topics/1/hits/{hit} do=star
POST /topics/1/read
POST /topics/1/subtopics/move old=cs&path=computing
GET /api/topics
GET /api/topics/1/hits?limit=500
GET /api/topics/1/examples
GET /api/topics/1/runs
DELETE /api/topics/1/hits/{hit}/rating
DELETE /api/topics/1
"""
Timings = Iterator[tuple[str, float]]


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def nightsift(line: str) -> None:
    subprocess.run([NIGHTSIFT, *line.split()], check=True, capture_output=True)


def requests_on(hit: int) -> Timings:
    with signed_in() as ask:
        token = re.findall(r'class="code"[^>]*value="(.*?)"', ask("/account/tokens", "POST").text)
        feed = re.findall(r"/feed/[\w.-]+", ask("/topics/1").text)
        headers = {"Authorization": f"Bearer {token[0]}"}
        for line in REQUESTS.strip().splitlines():
            method, path, *form = line.format(hit=hit, feed=feed[0]).split()
            fields = [pair.split("=") for part in form for pair in part.split("&")]
            yield line, timed(partial(ask, path, method, data=fields, headers=headers))


def measure(texts: Sequence[Labelled], hits: int, examples: int) -> Timings:
    with TemporaryDirectory() as home, serving() as web:
        os.environ.update(environment(home, web.url, host_delay=0))
        for name, rows in (("examples", texts[:examples]), ("stream", texts[-hits // 20 :])):
            lines = (json.dumps(asdict(one)) for one in rows)
            Path(home, f"{name}.jsonl").write_text("\n".join(lines))
        topic = "t --query the --source searxng --all-records --user reader@example.org"
        yield (
            "topic add",
            timed(partial(nightsift, f"topic add {topic} --example {home}/examples.jsonl")),
        )
        with open_installation(load_settings(os.environ)) as installation:
            fill(installation, texts, hits)
        web.publish(texts[-200:])
        yield "run, the first", timed(partial(nightsift, "run"))
        web.publish(texts[-201:-200])
        page, *_, unseen = web.published
        for line in COMMANDS.strip().splitlines():
            yield line, timed(partial(nightsift, line.format(home=home, page=page, unseen=unseen)))
        yield from requests_on(examples + 1)


def main(data: Path) -> None:
    texts = load_corpus(data, "arxiv")
    small, large = (dict(measure(texts, *size)) for size in SIZES)
    print("| | Small, s | Large, s |\n|---|---|---|")
    for name in small:
        print(f"| `{name}` | {small[name]:.2f} | {large[name]:.2f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
