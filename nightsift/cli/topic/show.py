"""`nightsift topic list` and `nightsift topic show`."""

from typing import TYPE_CHECKING

from classifier.texts import LearntRule, Method, MethodError
from nightsift.cli.methods import print_rules, rule_fields, rules_of, warn_of_method
from nightsift.cli.options import Json, Owner, TopicName, installed
from nightsift.cli.output import cell, print_json, print_rows, warn
from nightsift.run.progress import silent
from nightsift.wording import local_time

if TYPE_CHECKING:
    from sqlalchemy.orm import Session

    from storage.database import Database
    from storage.tables import Topic


KEYWORD_ALERT = (
    "With no examples of what you want, this topic is a plain keyword alert; "
    "teach it by rating results, or with `nightsift example add`."
)


def list_(user: Owner = None, as_json: Json = False) -> None:
    """List the topics."""
    from nightsift.topics import list_topics

    with installed() as installation, installation.database.read() as session:
        rows = [_facts(session, topic, as_json) for topic in list_topics(session, user)]
    if not as_json:
        shown = ("name", "user", "queries", "examples", "hits", "next_run")
        rows = [{name: row[name] for name in shown} for row in rows]
    print_rows(rows, as_json=as_json, empty="No topics yet; `nightsift topic add` adds one.")


def show(name: TopicName, user: Owner = None, as_json: Json = False) -> None:
    """Show a topic, its last runs, and any rules that it has learnt."""
    from nightsift.reports import funnel
    from nightsift.topics import find_topic
    from storage import examples, runs

    with installed() as installation:
        with installation.database.read() as session:
            topic = find_topic(session, name, user)
            wanted, unwanted = examples.counts(session, topic.id)
            by_rules = topic.method == Method.RULES and examples.can_teach(session, topic.id)
            facts = _facts(session, topic, as_json)
            facts["subtopics"] = examples.subtopics(session, topic.id)
            latest = runs.latest(session, topic.id, 5)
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
    if not wanted:
        warn(KEYWORD_ALERT)
    warn_of_method(Method(topic.method), wanted, unwanted)


def next_run(topic: "Topic") -> str:
    return local_time(topic.due_at, topic.user.timezone) if topic.due_at else "paused"


def _learnt_rules(database: "Database", topic: "Topic") -> dict[str, list[LearntRule]]:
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
        "next_run": (topic.due_at and topic.due_at.isoformat()) if as_json else next_run(topic),
        "examples": sum(examples.counts(session, topic.id)),
        "hits": verdicts.count_hits(session, topic.id),
    }
