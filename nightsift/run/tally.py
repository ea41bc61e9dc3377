"""What a run learns on its way that the stored rows don't show."""

from dataclasses import dataclass, field

from storage.tables import Health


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
