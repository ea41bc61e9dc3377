"""One night of 1,000 topics of 200 users against sites on loopback, with the encoder off.

python -m benchmarks.fleet DATA [WORKERS]

With no workers, `nightsift serve` does the work. It uses SQLite, or the empty database that
NIGHTSIFT_DATABASE_URL names.
"""

import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import parse_qs, urlsplit

import psutil
from sqlalchemy import func, select, update

from benchmarks.processes import NIGHTSIFT, environment, megabytes
from benchmarks.tasks import Labelled, load_corpus
from benchmarks.web import Web, serving
from crawler.documents import Document
from crawler.inputs.records import Record
from nightsift.definitions import Definition
from nightsift.importing import Import
from nightsift.installation import Installation, open_installation
from nightsift.registration import register
from nightsift.settings import load_settings
from storage.tables import Mail, Run, Topic, User

TOPICS, USERS, RESULTS, EXAMPLES = 1000, 200, 15, 5


class Searchable(Web):
    """Each query has results of its own. Some pages are found by several."""

    def answer(self, target: str) -> str | None:
        parts = urlsplit(target)
        if parts.path != "/search":
            return super().answer(target)
        params = parse_qs(parts.query)
        found = random.Random(params["q"][0]).sample(list(self.published), RESULTS)
        return json.dumps({"results": [{"url": url} for url in found if params["pageno"] == ["1"]]})


def register_all(installation: Installation, abstracts: Sequence[Labelled]) -> None:
    for number in range(TOPICS):
        wanted = [one for one in abstracts if one.labels[0] == abstracts[number].labels[0]]
        records = [
            Record(Document(one.title, one.text), one.id, one.id) for one in wanted[:EXAMPLES]
        ]
        typed = Definition(f"t{number}", [f"q{number}"], ["searxng"], [], "0 0 29 2 *")
        register(installation, typed, f"{number % USERS}@example.org", partial(Import, records))
    with installation.database.write() as session:
        session.execute(update(Topic).values(due_at=datetime.now(UTC), changed_at=None))


def is_over(installation: Installation) -> bool:
    waiting = (
        select(Topic.id).where(Topic.due_at < datetime.now(UTC)),
        select(User.id).where(User.digest_due_at.is_not(None)),
        select(Mail.id).where(Mail.sent_at.is_(None)),
    )
    with installation.database.read() as session:
        return not any(session.scalar(query.limit(1)) for query in waiting)


def night(installation: Installation, workers: int, variables: Mapping[str, str]) -> None:
    commands = [[NIGHTSIFT, "worker"]] * workers or [[NIGHTSIFT, "serve", "--port", "0"]]
    start, peak = time.monotonic(), 0.0
    with ExitStack() as stack:
        options = {"env": variables, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        processes = [stack.enter_context(psutil.Popen(command, **options)) for command in commands]
        for process in processes:
            stack.callback(process.terminate)
        while not is_over(installation):
            peak = max(peak, *map(megabytes, processes))
            time.sleep(1)
        seconds = time.monotonic() - start
    with installation.database.read() as session:
        runs = session.scalars(select(Run)).all()
        mails = session.scalar(select(func.count(Mail.id)))
    print(
        f"{seconds:.0f} s, {peak:.0f} MB in the largest process; {len(runs)} runs, "
        f"{sum(bool(run.errors) for run in runs)} with errors, {mails} digests"
    )


def main(data: Path, workers: int) -> None:
    abstracts = load_corpus(data, "arxiv")
    with TemporaryDirectory() as home, serving(Searchable) as web:
        web.publish(abstracts)
        database = os.environ.get("NIGHTSIFT_DATABASE_URL", "")
        variables = environment(home, web.url, host_delay=0, encoder="none", database_url=database)
        with open_installation(load_settings(variables)) as installation:
            register_all(installation, abstracts)
            night(installation, workers, variables)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0)
