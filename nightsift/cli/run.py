"""`nightsift run`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit

from nightsift.cli.options import Json, Owner, installed
from nightsift.cli.output import print_json, progress_bar, warn

if TYPE_CHECKING:
    from nightsift.night import Night

_COUNTS = ("found", "new", "unread", "duplicates", "relevant", "errors", "notes")


def run(
    names: Annotated[
        list[str] | None, Argument(metavar="TOPIC", help="By default, all but the paused.")
    ] = None,
    user: Owner = None,
    as_json: Json = False,
) -> None:
    """Run topics now, due or not, and send the digests."""
    import asyncio

    from nightsift.night import run_night
    from nightsift.topics import find_topics, list_topics

    with installed() as installation:
        with installation.database.read() as session:
            named = [topic for name in names or () for topic in find_topics(session, name, user)]
            chosen = named or [topic for topic in list_topics(session, user) if topic.due_at]
        if not chosen:
            warn("No topic to run; add one with `nightsift topic add`, or resume a paused one.")
        with progress_bar() as progress:
            night = asyncio.run(run_night(installation, list(dict.fromkeys(chosen)), progress))
    _report(night, as_json)
    if night.failed:
        raise Exit(1)


def _report(night: "Night", as_json: bool) -> None:
    from nightsift.digest.timing import follows_runs, in_words
    from nightsift.reports import funnel, outcome

    tell = warn if as_json else print
    shared = len({topic.user_id for topic, _ in night.runs}) > 1
    for topic, run in night.runs:
        label = f"{topic.name} ({topic.user.email})" if shared else topic.name
        if as_json:
            counts = {name: getattr(run, name) for name in _COUNTS}
            print_json([{"topic": topic.name, "user": topic.user.email, **counts}])
        else:
            print(f"{label}: {funnel(run)}")
        for line in run.errors + run.notes:
            warn(f"{label}: {line}.")
    for sending in night.sendings:
        (warn if sending.error else tell)(outcome(sending))
    served = {sending.email for sending in night.sendings}
    for email, owner in {topic.user.email: topic.user for topic, _ in night.runs}.items():
        if email not in served:
            timed = f"it is set to {in_words(owner)!r}; `nightsift user edit` changes that"
            cause = "nothing new waits to be sent" if follows_runs(owner) else timed
            tell(f"No digest for {email}: {cause}.")
