import asyncio
import subprocess
import sys

import httpx
import psutil
import pytest

from crawler import text
from crawler.errors import ReadError
from crawler.fetch.reply import Reply
from crawler.inputs.files import read_path
from crawler.read import workers
from crawler.read.page import read_reply
from tests.support.pdfs import pdf_drawing

URL = "https://a.example/a"
HOSTILE = {
    "nested": lambda: b"<div>" * 500_000,
    "reopened": lambda: (
        b"<p>%b%b" % (b"".join(b"<b id=%d>" % n for n in range(9000)), b"<p>a" * 9000)
    ),
    "huge": lambda: b"<p>a" * 5_000_000,
    "explosive PDF": lambda: pdf_drawing(b"BT /F 9 Tf (a) Tj ET " * 3_000_000),
}


def read(body):
    return read_reply(Reply(URL, 200, httpx.Headers(), body), URL)


@pytest.mark.parametrize("kind", HOSTILE)
def test_a_hostile_page_is_refused_while_others_are_read(kind):
    async def both():
        await asyncio.gather(read(b"<p>Warm"), read(b"<p>Warm"))
        hostile = asyncio.create_task(read(HOSTILE[kind]()))
        assert (await read(b"<p>Tide")).text == "Tide"
        await hostile

    with pytest.raises(ReadError, match="too complex"):
        asyncio.run(both())


def test_a_hostile_file_is_skipped(tmp_path):
    (tmp_path / "a.html").write_bytes(HOSTILE["reopened"]())
    (tmp_path / "b.html").write_text("<p>Tide")
    skipped, record = read_path(tmp_path)
    assert "too complex" in skipped.reason
    assert record.document.text == "Tide"


def test_a_crash_costs_one_page():
    with pytest.raises(ReadError, match="crashed"):
        workers.read(exec, "import os, time; time.sleep(0.2); os._exit(1)")
    assert asyncio.run(read(b"<p>Tide")).text == "Tide"


def test_workers_end_with_a_killed_parent():
    busy = "import time; print(flush=True); time.sleep(600)"
    script = f"from crawler.read import workers; workers.read(exec, {busy!r})"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        assert len(psutil.Process(parent.pid).children()) >= workers.COUNT
        parent.kill()
        # The pipe closes only when the last process that inherited it has ended.
        parent.communicate(timeout=30)


def test_a_snippet_needs_no_worker_however_it_nests():
    assert text.without_markup("<div>" * 30_000 + f"Tide&#{'9' * 5000};</div>").split() == ["Tide"]


def test_a_pile_of_accents_is_read():
    page = asyncio.run(read(("<p>cafe\u0301 a" + "\u0315\u0300" * 200_000).encode()))
    assert page.text.startswith("café à")


def test_memory_that_is_taken_all_at_once_counts():
    with pytest.raises(ReadError, match="MB"):
        workers.read(exec, "import time; held = b'x' * 500_000_000; time.sleep(5)")


def test_workers_rest_only_when_idle():
    async def rest_meanwhile():
        reading = asyncio.create_task(read(b"<p>Tide"))
        await asyncio.sleep(0)
        workers.rest()
        return await reading

    assert asyncio.run(rest_meanwhile()).text == "Tide"
    before = len(psutil.Process().children())
    workers.rest()
    assert len(psutil.Process().children()) == before - workers.COUNT
