"""`nightsift demo`."""


def demo() -> None:
    """Run two nights on built-in fictional sites, with no network."""
    from nightsift.demo.nights import play

    for line in play():
        print(line, flush=True)
