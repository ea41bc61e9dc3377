"""Reads real exports against their known contents, and times large ones.

    python -m benchmarks.formats DATA [--references N]...

DATA holds `userfiles/`, whose `expected.json` states what each file contains.
"""

import argparse
import csv
import json
import random
import re
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from openpyxl import Workbook

from crawler.inputs.files import read_path
from crawler.inputs.records import Record
from crawler.outputs.formats import Format
from crawler.outputs.hit import Hit
from crawler.outputs.write import write

_NIGHTSIFT = Path(sys.executable).with_name("nightsift")
_CHECKED = ("references", "bookmarks", "feeds", "opml")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--references", type=int, action="append", metavar="N")
    arguments = parser.parse_args()
    folder = arguments.data / "userfiles"
    if arguments.references:
        for count in arguments.references:
            _time(folder / "references", count)
    else:
        sys.exit(_check(folder))


def _check(folder: Path) -> bool:
    """Whether any file is misread."""
    expected = json.loads((folder / "expected.json").read_text())
    names = [name for name in expected if name.startswith(_CHECKED) or name.endswith(".docx")]
    read = _run([folder / name for name in names], subprocess.PIPE)
    lines = [json.loads(line) for line in read.stdout.splitlines()]
    wrong = 0
    for name in names:
        records = [line for line in lines if line["origin"] == str(folder / name)]
        skipped = [line for line in read.stderr.splitlines() if str(folder / name) in line]
        faults = list(_faults(expected[name], records, skipped))
        wrong += bool(faults)
        for line in (*(f"{name}: {fault}" for fault in faults), *skipped):
            print(line)
    print(f"{len(names) - wrong} of {len(names)} files are read as expected.")
    return bool(wrong)


def _faults(
    expected: dict[str, Any], records: Sequence[dict[str, Any]], skipped: Sequence[str]
) -> Iterator[str]:
    no_address = sum("no web address" in line for line in skipped)
    if len(records) + no_address != expected["records"]:
        yield f"{len(records)} records, not {expected['records']}"
    abstracts = sum(bool(record["text"]) for record in records)
    if abstracts != expected.get("with_abstract", abstracts):
        yield f"{abstracts} abstracts, not {expected['with_abstract']}"
    # The expected title is as the file spells it, with its markup, and may be a skipped entry's.
    title = re.sub(r"</?b>|\\-|[{}]", "", expected["first_title"])
    first: dict[str, Any] = records[0] if records else {"title": None, "id": ""}
    if first["title"] != title and not (skipped and _line(skipped[0]) < _line(first["id"])):
        yield f"the first title is {first['title']!r}, not {title!r}"


def _line(place: str) -> int:
    found = re.search(r", line (\d+)", place)
    return int(found[1]) if found else 0


def _time(folder: Path, count: int) -> None:
    """The real references that have an abstract, drawn at random, each with a title of its own."""
    real = [item.document for item in read_path(folder) if isinstance(item, Record)]
    drawn = random.Random(0).choices([one for one in real if one.text], k=count)
    hits = [Hit(replace(one, title=f"{one.title} {n}")) for n, one in enumerate(drawn)]
    with tempfile.TemporaryDirectory() as scratch:
        for form in (Format.RIS, Format.BIBTEX, Format.JSONL, Format.CSV):
            path = Path(scratch, f"references{form.suffix}")
            with path.open("w", encoding="utf-8", newline="") as file:
                work = partial(file.writelines, write(form, "All", hits))
                writing = _seconds(resource.RUSAGE_SELF, work)
            _report(path, count, f", written in {writing:.1f} s")
        _report(_as_workbook(path), count, "")


def _report(path: Path, count: int, remark: str) -> None:
    with tempfile.TemporaryFile() as output:
        seconds = _seconds(resource.RUSAGE_CHILDREN, lambda: _run([path], output.fileno()))
        output.seek(0)
        found = sum(1 for _ in output)
    size = path.stat().st_size / 1e6
    print(f"{path.suffix:7}{size:5.0f} MB: {found} of {count} read in {seconds:.1f} s{remark}")


def _as_workbook(table: Path) -> Path:
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    with table.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.reader(file):
            sheet.append(row)
    workbook.save(table.with_suffix(".xlsx"))
    return table.with_suffix(".xlsx")


def _run(paths: Sequence[Path], output: int) -> subprocess.CompletedProcess[str]:
    command = [str(_NIGHTSIFT), "read", "--json", *map(str, paths)]
    return subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True, check=False)


def _seconds(who: int, work: Callable[[], object]) -> float:
    """Of CPU time."""
    before = sum(resource.getrusage(who)[:2])
    work()
    return sum(resource.getrusage(who)[:2]) - before


if __name__ == "__main__":
    main()
