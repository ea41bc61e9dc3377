"""What a run learns on its way that the stored rows don't show."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Tally:
    run_id: int
    found: set[str] = field(default_factory=set)
    errors: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
