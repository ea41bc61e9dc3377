"""`nightsift topic pause`, `resume` and `remove`."""

from nightsift.cli.options import Owner, TopicName, Yes, installed
from nightsift.cli.output import confirm
from nightsift.cli.topic.show import next_run


def pause(name: TopicName, user: Owner = None) -> None:
    """Stop running a topic. Its collection stays."""
    from nightsift import topics

    with installed() as installation, installation.database.write() as session:
        topic = topics.find_topic(session, name, user)
        topics.pause(topic)
    print(f"Paused topic {topic.name!r}.")


def resume(name: TopicName, user: Owner = None) -> None:
    """Run a paused topic on its schedule again."""
    from nightsift import topics

    with installed() as installation, installation.database.write() as session:
        topic = topics.find_topic(session, name, user)
        topics.resume(topic, installation.clock())
    print(f"Resumed topic {topic.name!r}. Next run: {next_run(topic)}.")


def remove(name: TopicName, user: Owner = None, yes: Yes = False) -> None:
    """Delete a topic, with its examples and its collection."""
    from nightsift.topics import find_topic
    from storage import topics

    with installed() as installation:
        with installation.database.read() as session:
            topic = find_topic(session, name, user)
        confirm(f"Delete topic {topic.name!r} with its examples and its collection?", yes)
        with installation.database.write() as session:
            topics.remove(session, topic.id)
    print(f"Removed topic {topic.name!r}.")
