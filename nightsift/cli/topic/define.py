"""`nightsift topic add` and `nightsift topic edit`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from classifier.texts import Method, Strictness
from nightsift.cli.imports import OnlyMatching, narrowed, tell
from nightsift.cli.methods import Features, chosen_features, warn_of_method
from nightsift.cli.options import NewOwner, Owner, TopicName, installed
from nightsift.cli.output import finish, warn
from nightsift.cli.topic.show import KEYWORD_ALERT, next_run
from nightsift.wording import counted

if TYPE_CHECKING:
    from nightsift.importing import Import
    from nightsift.settings import Settings
    from storage.tables import Topic


Many = list[str] | None
Queries = Annotated[
    Many, Option("--query", metavar="Q", help='Words, "phrases", AND, OR, NOT or -, ( ), site:.')
]
Sources = Annotated[
    Many,
    Option("--source", metavar="NAME", help="papers, web, or one source. By default, both groups."),
]
Feeds = Annotated[Many, Option("--feed", metavar="URL", help="An RSS, Atom or JSON feed.")]
Languages = Annotated[
    Many, Option("--language", metavar="CODE", help="Such as en or German. By default, any.")
]
Schedule = Annotated[
    str | None,
    Option(metavar="CRON", help="When to run, in the user's time zone. By default, at 03:00."),
]
Strict = Annotated[Strictness | None, Option(help="How much to keep. At first, balanced.")]
WatchAll = Annotated[
    bool | None, Option("--watch-all/--watch-starred", help="Which hits to revisit for updates.")
]
Methods = Annotated[
    Method | None, Option(case_sensitive=False, help="The classification method. At first, auto.")
]
Must = Annotated[Many, Option(metavar="WORDS", help="Reject what lacks these.")]
Always = Annotated[Many, Option(metavar="WORDS", help="Keep what has these.")]
Never = Annotated[Many, Option(metavar="WORDS", help="Reject what has these.")]
Block = Annotated[Many, Option(metavar="SITE", help="Reject what is from this site.")]


def add(
    name: Annotated[str, Argument(metavar="NAME")],
    queries: Queries = None,
    relevant: Annotated[
        Many, Option("--example", metavar="INPUT", help="A file, folder or URL of what you want.")
    ] = None,
    irrelevant: Annotated[
        Many, Option(metavar="INPUT", help="The same, of what you don't.")
    ] = None,
    only_matching: OnlyMatching = None,
    sources: Sources = None,
    feeds: Feeds = None,
    languages: Languages = None,
    schedule: Schedule = None,
    strictness: Strict = None,
    must: Must = None,
    always: Always = None,
    never: Never = None,
    block: Block = None,
    watch_all: WatchAll = None,
    method: Methods = None,
    features: Features = None,
    user: NewOwner = None,
) -> None:
    """Register a topic. Queries, inputs, sources, feeds and rules can be repeated."""
    from nightsift.definitions import Definition
    from nightsift.registration import named_examples, register
    from scheduler import NIGHTLY
    from storage import examples

    rules = {"must": must or [], "always": always or [], "never": never or [], "block": block or []}
    given = Definition(
        name=name,
        queries=queries or [],
        sources=sources or [],
        feeds=feeds or [],
        schedule=schedule or NIGHTLY,
        strictness=strictness or Strictness.BALANCED,
        rules=rules,
        languages=languages or [],
        watch_all=bool(watch_all),
        method=method or Method.AUTO,
        features=list(chosen_features(features)),
    )

    def read() -> "Import":
        found = named_examples(installation.settings, relevant or [], irrelevant or [])
        return narrowed(found, given.queries, only_matching)

    with installed() as installation:
        made = register(installation, given, user, read)
        topic = made.topic
        with installation.database.read() as session:
            wanted, unwanted = examples.counts(session, topic.id)

    taught = counted(wanted, "relevant example")
    taught += f" and {unwanted} irrelevant" if unwanted else ""
    tell(made.given, made.changes)
    print(f"Added topic {topic.name!r} for {topic.user.email}, with {taught}.")
    if topic.queries and not queries:
        print(f"It searches for: {'; '.join(topic.queries)}")
    print(f"`nightsift serve` runs it next on {next_run(topic)}; `nightsift run` runs it now.")
    if not wanted:
        warn(KEYWORD_ALERT)
    warn_of_method(given.method, wanted, unwanted)
    _warn_of_sources(topic, installation.settings)
    finish(made.given.skipped)


def edit(
    name: TopicName,
    new_name: Annotated[str | None, Option("--name", metavar="NAME", help="A new name.")] = None,
    queries: Queries = None,
    sources: Sources = None,
    feeds: Feeds = None,
    languages: Languages = None,
    schedule: Schedule = None,
    strictness: Strict = None,
    must: Must = None,
    always: Always = None,
    never: Never = None,
    block: Block = None,
    watch_all: WatchAll = None,
    method: Methods = None,
    features: Features = None,
    user: Owner = None,
) -> None:
    """Change a topic. What you give replaces what it had; an empty value clears a list."""
    from nightsift.definitions import Definition, checked, definition_of
    from nightsift.sources import available_sources
    from nightsift.topics import find_topic, redefine
    from storage import examples

    def choose(given: Many, held: list[str]) -> list[str]:
        return list(filter(None, given)) if given else held

    rules = {"must": must, "always": always, "never": never, "block": block}
    chosen = list(chosen_features(features))
    with installed() as installation, installation.database.write() as session:
        topic = find_topic(session, name, user)
        given = Definition(
            name=new_name or topic.name,
            queries=choose(queries, topic.queries),
            sources=choose(sources, topic.sources),
            feeds=choose(feeds, topic.feeds),
            schedule=schedule or topic.schedule,
            strictness=strictness or Strictness(topic.strictness),
            rules={rule: choose(typed, topic.rules[rule]) for rule, typed in rules.items()},
            languages=choose(languages, topic.languages),
            watch_all=topic.watch_all if watch_all is None else watch_all,
            method=method or Method(topic.method),
            features=chosen if features else definition_of(topic).features,
        )
        definition = checked(given, [*available_sources(installation.settings), *topic.sources])
        redefine(session, topic, definition, installation.clock())
        wanted, unwanted = examples.counts(session, topic.id)
    print(f"Changed topic {topic.name!r}. Next run: {next_run(topic)}.")
    if method:
        warn_of_method(method, wanted, unwanted)
    if sources:
        _warn_of_sources(topic, installation.settings)


def _warn_of_sources(topic: "Topic", settings: "Settings") -> None:
    from nightsift.sources import cautions

    for caution in cautions(topic.sources, topic.feeds, settings):
        warn(caution)
