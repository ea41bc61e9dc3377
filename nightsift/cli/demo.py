"""`nightsift demo`."""

from nightsift.cli.output import warn


def demo() -> None:
    """Run two nights on built-in fictional sites, with no network."""
    from nightsift.demo.nights import play

    for line in play():
        print(line, flush=True)
    warn("Open a digest in a browser. For topics of your own, start `nightsift serve`.")
