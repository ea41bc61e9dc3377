"""Keeps a run's progress in the database, for the web app to show."""

import time

from nightsift.run.progress import Progress
from storage import runs
from storage.database import Database

_EVERY_SECONDS = 0.5


def recorded(database: Database, run_id: int, progress: Progress) -> Progress:
    last_stage, last_time = "", 0.0

    def report(stage: str, done: int, total: int) -> None:
        nonlocal last_stage, last_time
        progress(stage, done, total)
        if stage != last_stage or time.monotonic() - last_time > _EVERY_SECONDS:
            last_stage, last_time = stage, time.monotonic()
            with database.write() as session:
                runs.set_progress(session, run_id, stage, done, total)

    return report
