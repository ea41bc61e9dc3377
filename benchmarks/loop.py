"""The whole loop on real documents, through the installed command."""

import argparse
import json
import subprocess
import time
from dataclasses import asdict
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.processes import NIGHTSIFT, environment
from benchmarks.tasks import Task, load_task, quality
from benchmarks.web import serving


def measure(task: Task, draw: int, home: Path) -> dict[str, float]:
    examples, stream = task.split(draw)
    file = home / "examples.jsonl"
    file.write_text("\n".join(json.dumps(asdict(example)) for example in examples))
    with serving() as web:
        variables = environment(home, web.url, host_delay=0, max_results=len(stream))

        def nightsift(*arguments: str) -> list[str]:
            command = [NIGHTSIFT, *arguments]
            return subprocess.check_output(command, env=variables, text=True).splitlines()

        web.publish(stream)
        topic = ("task", "--query", task.query, "--source", "searxng", "--example", str(file))
        nightsift("topic", "add", *topic, "--user", "reader@example.org")
        start = time.perf_counter()
        run = json.loads(nightsift("run", "--json")[0])
        seconds = time.perf_counter() - start
        hits = [json.loads(line) for line in nightsift("hits", "task", "--json")]
    # Each address counts: a copy under a hit is kept, and a copy of an example is missed.
    kept = [web.published[url] for hit in hits for url in (hit["url"], *hit["also_at"])]
    collection = quality(kept, stream)
    return {
        "pages": run["new"],
        "duplicates": run["duplicates"],
        "hits": len(hits),
        "precision": collection.precision,
        "recall": collection.recall,
        "F1": collection.f1,
        "keywords F1": quality(stream, stream).f1,
        "seconds": seconds,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds alerts/")
    parser.add_argument("--task", default="wire-export")
    arguments = parser.parse_args()
    task = load_task(arguments.data, arguments.task)
    rows = {}
    for draw in range(len(task.draws)):
        with TemporaryDirectory() as home:
            rows[f"draw {draw + 1}"] = measure(task, draw, Path(home))
    rows["mean"] = {name: mean(row[name] for row in rows.values()) for name in rows["draw 1"]}
    print(f"{task.name:<14}", *(f"{name:>12}" for name in rows["mean"]))
    for label, row in rows.items():
        print(f"{label:<14}", *(f"{value:>12.3g}" for value in row.values()))


if __name__ == "__main__":
    main()
