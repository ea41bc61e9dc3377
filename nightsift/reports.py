"""Runs, imports and sendings in words."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from nightsift.wording import counted
from storage.tables import Run

if TYPE_CHECKING:
    from nightsift.digest.outbox import Sending
    from nightsift.examples import Change


def funnel(run: Run) -> str:
    unread = f" ({run.unread} judged on the snippet)" if run.unread else ""
    return (
        f"{run.found} found, {run.new} new{unread}, "
        f"{counted(run.duplicates, 'duplicate')}, {run.relevant} relevant"
    )


def changes_in_words(changes: "Counter[Change]") -> str:
    outcome = ", ".join(f"{number:,} {change}" for change, number in changes.items())
    return f"Read {counted(changes.total(), 'example')}: {outcome}" if changes else ""


def skipped_in_brief(skipped: Sequence[object]) -> str:
    """The count comes first, since a long notice is cut."""
    listed = " ".join(map(str, skipped[:5]))
    return f"Skipped {counted(len(skipped), 'example')}. {listed}" if skipped else ""


def outcome(sending: "Sending") -> str:
    if sending.error:
        return f"The digest for {sending.email} waits in the outbox: {sending.error}."
    if sending.path:
        return f"Digest for {sending.email} saved: {sending.path}"
    return f"Digest sent to {sending.email}."
