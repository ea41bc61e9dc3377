"""`nightsift example`."""

from typing import Annotated

from typer import Argument, Option, Typer

from nightsift.cli.imports import OnlyMatching, narrowed, tell
from nightsift.cli.options import Inputs, Json, Owner, Subtopics, TopicName, installed
from nightsift.cli.output import finish, print_rows, progress_bar
from nightsift.errors import UsageError
from nightsift.wording import counted

app = Typer(name="example", help="Add, list and remove a topic's examples.")


@app.command()
def add(
    name: TopicName,
    inputs: Inputs,
    subtopics: Subtopics = None,
    irrelevant: Annotated[
        bool, Option("--irrelevant", help="They show what you don't want.")
    ] = False,
    only_matching: OnlyMatching = None,
    user: Owner = None,
) -> None:
    """Teach a topic with more examples. A folder's subfolders name subtopics."""
    from nightsift.importing import add_to_topic, prepare
    from nightsift.inputs import as_examples, read_documents
    from nightsift.topics import find_topic

    if irrelevant and subtopics:
        raise UsageError("An irrelevant example has no subtopics; leave out --subtopic.")
    with installed() as installation:
        settings = installation.settings
        with installation.database.read() as session:
            topic = find_topic(session, name, user)
        with progress_bar():
            read = read_documents(inputs, settings)
            chosen = as_examples(read, irrelevant=irrelevant, subtopics=subtopics or ())
            given = prepare(settings, [chosen])
        given = narrowed(given, topic.queries, only_matching)
        tell(given, add_to_topic(installation, topic.id, given))
    finish(given.skipped)


@app.command("list")
def list_(name: TopicName, user: Owner = None, as_json: Json = False) -> None:
    """List a topic's examples, rated documents among them."""
    from nightsift.topics import find_topic
    from storage import examples

    with installed() as installation, installation.database.read() as session:
        given = examples.of_topic(session, find_topic(session, name, user).id)
    rows = [
        {
            "id": example.id,
            "relevant": example.relevant,
            "subtopics": example.subtopics,
            "title": example.document.title or example.document.text[:60],
            "origin": example.origin,
        }
        | ({"url": example.document.url} if as_json else {})
        for example in given
    ]
    print_rows(rows, as_json=as_json, empty="No examples yet; `nightsift example add` adds some.")


@app.command()
def remove(
    name: TopicName,
    which: Annotated[
        list[str], Argument(metavar="EXAMPLE", help="An id, origin or URL from the list.")
    ],
    user: Owner = None,
) -> None:
    """Forget examples or ratings."""
    from nightsift.examples import remove_examples
    from nightsift.topics import find_topic

    with installed() as installation, installation.database.write() as session:
        topic = find_topic(session, name, user)
        removed = remove_examples(session, topic, which, installation.clock())
    print(f"Removed {counted(removed, 'example')}.")
