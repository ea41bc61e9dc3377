"""`nightsift why`."""

from typing import Annotated

from typer import Argument, Option

from nightsift.cli.hits import Rating
from nightsift.cli.options import Json, Owner, TopicName, installed
from nightsift.cli.output import print_json, progress_bar, warn


def why(
    name: TopicName,
    url: Annotated[str, Argument(metavar="URL", help="The page's address.")],
    teach: Annotated[
        Rating | None, Option(case_sensitive=False, help="Then make the page an example.")
    ] = None,
    user: Owner = None,
    as_json: Json = False,
) -> None:
    """Say why a page was or was not mailed. One that the topic has not seen is judged now."""
    from nightsift import why as answers
    from nightsift.topics import find_topic

    with installed() as installation:
        with installation.database.read() as session:
            topic = find_topic(session, name, user)
        with progress_bar():
            answer = answers.why(installation, topic, url)
        if as_json:
            print_json([vars(answer)])
        else:
            print(answer.title or answer.url, *answer.explanation, sep="\n  ")
        if teach:
            answers.teach(installation, topic, url, teach is Rating.RELEVANT)
            warn(f"It is now an example of what is {teach}.")
        elif not as_json and answer.is_missed:
            warn("If you want pages like it, add --teach relevant.")
