"""`nightsift topic`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from classifier.texts import Method, MethodError, Rule, Strictness
from nightsift.cli.imports import OnlyMatching, narrowed, tell
from nightsift.cli.methods import (
    Features,
    chosen_features,
    print_rules,
    rule_fields,
    rules_of,
    warn_of_method,
)
from nightsift.cli.options import Json, Owner, TopicName, Yes, installed
from nightsift.cli.output import cell, confirm, finish, print_json, print_rows, warn
from nightsift.run.progress import silent
from nightsift.wording import counted, local_time

if TYPE_CHECKING:
    from sqlalchemy.orm import Session

    from nightsift.importing import Import
    from nightsift.settings import Settings
    from storage.database import Database
    from storage.tables import Topic

app = Typer(name="topic", help="Add, list, show, edit, pause, resume and remove topics.")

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


@app.command()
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
    user: Annotated[
        str | None, Option(metavar="EMAIL", help="Who gets the digest; added if new.")
    ] = None,
) -> None:
    """Register a topic. Queries, inputs, sources, feeds and rules can be repeated."""
    from nightsift.definitions import Definition
    from nightsift.registration import named_examples, register
    from scheduler import NIGHTLY

    rules = {"must": must or [], "always": always or [], "never": never or [], "block": block or []}
    given = Definition(
        name,
        queries or [],
        sources or [],
        feeds or [],
        schedule or NIGHTLY,
        strictness or Strictness.BALANCED,
        rules,
        languages or [],
        bool(watch_all),
        method or Method.AUTO,
        list(chosen_features(features)),
    )

    def read() -> "Import":
        found = named_examples(installation.settings, relevant or [], irrelevant or [])
        return narrowed(found, given.queries, only_matching)

    with installed() as installation:
        made = register(installation, given, user, read)
        topic = made.topic
        with installation.database.read() as session:
            relevance = _relevance(session, topic)
    wanted, unwanted = relevance.count(True), relevance.count(False)
    taught = counted(wanted, "relevant example") + (
        f" and {unwanted} irrelevant" if unwanted else ""
    )
    tell(made.given, made.changes)
    print(f"Added topic {topic.name!r} for {topic.user.email}, with {taught}.")
    if topic.queries and not queries:
        print(f"It searches for: {'; '.join(topic.queries)}")
    print(f"`nightsift serve` runs it next on {_next_run(topic)}; `nightsift run` runs it now.")
    if not wanted:
        warn(_KEYWORD_ALERT)
    warn_of_method(given.method, relevance)
    _warn_of_sources(topic, installation.settings)
    finish(made.given.skipped)


@app.command("list")
def list_(user: Owner = None, as_json: Json = False) -> None:
    """List the topics."""
    from nightsift.topics import list_topics

    with installed() as installation, installation.database.read() as session:
        rows = [_facts(session, topic, as_json) for topic in list_topics(session, user)]
    if not as_json:
        shown = ("name", "user", "queries", "examples", "hits", "next_run")
        rows = [{name: row[name] for name in shown} for row in rows]
    print_rows(rows, as_json=as_json, empty="No topics yet; `nightsift topic add` adds one.")


@app.command()
def show(name: TopicName, user: Owner = None, as_json: Json = False) -> None:
    """Show a topic, its last runs, and any rules that it has learnt."""
    from nightsift.reports import funnel
    from nightsift.topics import find_topic
    from storage import examples, runs

    with installed() as installation:
        with installation.database.read() as session:
            topic = find_topic(session, name, user)
            relevance, teachable = _relevance(session, topic), examples.can_teach(session, topic.id)
            facts = _facts(session, topic, as_json)
            facts["subtopics"] = examples.subtopics(session, topic.id)
            latest = runs.latest(session, topic.id, 5)
        by_rules = teachable and topic.method == Method.RULES
        learnt = _learnt_rules(installation.database, topic) if by_rules else rules_of(None)
    if as_json:
        print_json([facts | {field: rule_fields(rules) for field, rules in learnt.items()}])
        return
    for field, value in facts.items():
        if cell(value):
            print(f"{field.replace('_', ' ').capitalize():<11}{cell(value)}")
    for run in latest:
        print(f"{'Ran':<11}{local_time(run.started_at, topic.user.timezone)}: {funnel(run)}")
        for line in run.errors + run.notes:
            print(f"{'':<11}{line}")
    for heading, rules in learnt.items():
        print_rules(heading, rules)
    if not any(relevance):
        warn(_KEYWORD_ALERT)
    warn_of_method(Method(topic.method), relevance)


@app.command()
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

    def choose(given: Many, held: list[str]) -> list[str]:
        return list(filter(None, given)) if given else held

    rules = {"must": must, "always": always, "never": never, "block": block}
    chosen = list(chosen_features(features))
    with installed() as installation, installation.database.write() as session:
        topic = find_topic(session, name, user)
        given = Definition(
            new_name or topic.name,
            choose(queries, topic.queries),
            choose(sources, topic.sources),
            choose(feeds, topic.feeds),
            schedule or topic.schedule,
            strictness or Strictness(topic.strictness),
            {rule: choose(typed, topic.rules[rule]) for rule, typed in rules.items()},
            choose(languages, topic.languages),
            topic.watch_all if watch_all is None else watch_all,
            method or Method(topic.method),
            chosen if features else definition_of(topic).features,
        )
        definition = checked(given, [*available_sources(installation.settings), *topic.sources])
        redefine(session, topic, definition, installation.clock())
        relevance = _relevance(session, topic)
    print(f"Changed topic {topic.name!r}. Next run: {_next_run(topic)}.")
    if method:
        warn_of_method(method, relevance)
    if sources:
        _warn_of_sources(topic, installation.settings)


@app.command()
def pause(name: TopicName, user: Owner = None) -> None:
    """Stop running a topic. Its collection stays."""
    from nightsift import topics

    with installed() as installation, installation.database.write() as session:
        topic = topics.find_topic(session, name, user)
        topics.pause(topic)
    print(f"Paused topic {topic.name!r}.")


@app.command()
def resume(name: TopicName, user: Owner = None) -> None:
    """Run a paused topic on its schedule again."""
    from nightsift import topics

    with installed() as installation, installation.database.write() as session:
        topic = topics.find_topic(session, name, user)
        topics.resume(topic, installation.clock())
    print(f"Resumed topic {topic.name!r}. Next run: {_next_run(topic)}.")


@app.command()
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


_KEYWORD_ALERT = (
    "With no examples of what you want, this topic is a plain keyword alert; "
    "teach it by rating results, or with `nightsift example add`."
)


def _warn_of_sources(topic: "Topic", settings: "Settings") -> None:
    from nightsift.sources import cautions

    for caution in cautions(topic.sources, topic.feeds, settings):
        warn(caution)


def _relevance(session: "Session", topic: "Topic") -> list[bool]:
    """Of each example."""
    from storage import examples

    wanted, unwanted = examples.counts(session, topic.id)
    return [True] * wanted + [False] * unwanted


def _learnt_rules(database: "Database", topic: "Topic") -> dict[str, list[Rule]]:
    """As the next judging would learn them. The encoder has no part in that."""
    from nightsift.run.training import train

    try:
        return rules_of(train(database, topic, None, silent).model)
    except MethodError as error:
        warn(str(error))
        return rules_of(None)


def _facts(session: "Session", topic: "Topic", as_json: bool) -> dict[str, object]:
    from storage import examples, verdicts

    return {
        "name": topic.name,
        "user": topic.user.email,
        "queries": topic.queries,
        "sources": topic.sources if as_json or topic.feeds else topic.sources or "papers; web",
        "feeds": topic.feeds,
        "languages": topic.languages,
        "schedule": topic.schedule,
        "strictness": topic.strictness,
        "method": topic.method,
        "features": topic.features,
        "watch_all": topic.watch_all,
        **topic.rules,
        "paused": topic.due_at is None,
        "next_run": (topic.due_at and topic.due_at.isoformat()) if as_json else _next_run(topic),
        "examples": sum(examples.counts(session, topic.id)),
        "hits": verdicts.count_hits(session, topic.id),
    }


def _next_run(topic: "Topic") -> str:
    return local_time(topic.due_at, topic.user.timezone) if topic.due_at else "paused"
