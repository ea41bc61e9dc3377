"""The installed command, and what a process costs with all that it starts."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

NIGHTSIFT = str(Path(sys.executable).with_name("nightsift"))
_SAMPLE_SECONDS = 0.25


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def environment(home: Path | str, search_url: str, **settings: object) -> dict[str, str]:
    """For an installation that reads sites on loopback, whatever this machine's settings are."""
    kept = {name: value for name, value in os.environ.items() if "NIGHTSIFT_" not in name}
    kept.pop("PYTHONDONTWRITEBYTECODE", None)
    chosen = {"home": home, "searxng_url": search_url, "allow_networks": "127.0.0.0/8", **settings}
    named = {f"NIGHTSIFT_{name.upper()}": str(value) for name, value in chosen.items()}
    return kept | named | {"no_proxy": "*"}


def megabytes(process: psutil.Process) -> float:
    """Resident, with its children's."""
    with suppress(psutil.NoSuchProcess):
        family = [process, *process.children(recursive=True)]
        return float(sum(one.memory_info().rss for one in family)) / 10**6
    return 0


def cost(command: Sequence[str], variables: Mapping[str, str]) -> Cost:
    before, start, peak = os.times(), time.perf_counter(), 0.0
    with psutil.Popen(command, env=variables, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, megabytes(process))
            with suppress(psutil.TimeoutExpired):
                process.wait(_SAMPLE_SECONDS)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    after = os.times()
    user = after.children_user - before.children_user
    system = after.children_system - before.children_system
    return Cost(time.perf_counter() - start, user + system, peak)
