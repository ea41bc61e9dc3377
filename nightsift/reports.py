"""Runs and sendings in words."""

from typing import TYPE_CHECKING

from nightsift.wording import counted
from storage.tables import Run

if TYPE_CHECKING:
    from nightsift.digest.outbox import Sending


def funnel(run: Run) -> str:
    unread = f" ({run.unread} judged on the snippet)" if run.unread else ""
    return (
        f"{run.found} found, {run.new} new{unread}, "
        f"{counted(run.duplicates, 'duplicate')}, {run.relevant} relevant"
    )


def outcome(sending: "Sending") -> str:
    if sending.refused:
        return f"The digest for {sending.email} will not be tried again: {sending.error}."
    if sending.error:
        return f"The digest for {sending.email} waits in the outbox: {sending.error}."
    if sending.path:
        return f"Digest for {sending.email} saved: {sending.path}"
    return f"Digest sent to {sending.email}."
