"""What a run learns on its way that the stored rows don't show."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from crawler.errors import Failure, FetchError
from storage.errors import StorageError
from storage.tables import Health

RUN = "run"
"""Stands for a source where the run itself has failed."""


@dataclass(frozen=True)
class Tally:
    run_id: int
    found: set[str] = field(default_factory=set)
    errors: set[str] = field(default_factory=set)
    notes: set[str] = field(default_factory=set)
    health: dict[str, str] = field(default_factory=dict)

    def answered(self, source: str) -> None:
        self.health.setdefault(source, Health.ANSWERED)

    def failed(self, source: str, problem: str, health: Health = Health.FAILED) -> None:
        self.errors.add(f"{source}: {problem}")
        self.health[source] = health

    @property
    def is_offline(self) -> bool:
        return reached_nothing(self.health)


def health_after(error: Exception) -> Health:
    silent = isinstance(error, FetchError) and error.kind in (Failure.NETWORK, Failure.SILENCE)
    return Health.UNREACHED if silent or isinstance(error, StorageError) else Health.FAILED


def reached_nothing(health: Mapping[str, str]) -> bool:
    """Whether the machine seems to be offline, or the database went away in mid-run."""
    offline = set(health.values()) - {Health.SPOTTY} == {Health.UNREACHED}
    return offline or health.get(RUN) == Health.UNREACHED
