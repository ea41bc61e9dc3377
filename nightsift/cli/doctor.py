"""`nightsift doctor`."""

from typer import Exit

from nightsift.cli.options import Json, settings
from nightsift.cli.output import print_json


def doctor(as_json: Json = False) -> None:
    """Check the database, schedule, encoder, mail server and sources in use."""
    from nightsift.doctor import examine

    healthy = True
    for finding in examine(settings()):
        healthy &= finding.ok
        if as_json:
            print_json([vars(finding)])
        else:
            mark = "ok" if finding.ok else "FAIL"
            print(f"{mark:<6}{finding.check}: {finding.detail}", flush=True)
    if not healthy:
        raise Exit(1)
