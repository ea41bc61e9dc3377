"""Running the installed command, and waiting for what other processes do."""

import json
import subprocess
import sysconfig
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import requests

COMMAND = Path(sysconfig.get_path("scripts")) / "nightsift"


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    def ok(self):
        assert self.status == 0, self.err
        return self


def installed(*arguments):
    done = subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, text=True)
    return Result(done.returncode, done.stdout, done.stderr)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


def answers(url):
    try:
        return requests.get(url, timeout=5).ok
    except requests.ConnectionError:
        return False


@contextmanager
def started(*arguments, **options):
    with subprocess.Popen([COMMAND, *map(str, arguments)], **options) as process:
        try:
            yield process
        finally:
            process.kill()
