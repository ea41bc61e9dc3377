"""Rebuilds what a topic has learnt from what is stored."""

from collections.abc import Sequence
from dataclasses import dataclass

from classifier import texts
from classifier.encoder import Embedder
from classifier.model import Model
from classifier.sampling import MAX_BACKGROUND, fair_share
from crawler.query import parse
from nightsift.definitions import definition_of
from nightsift.documents import to_content, to_text
from nightsift.run.embeddings import StoredEmbeddings
from nightsift.run.progress import Progress
from storage import examples, verdicts
from storage.database import Database
from storage.tables import Example, Topic


@dataclass(frozen=True)
class Learnt:
    model: Model
    untaught: dict[str | None, texts.Doubt]
    """Of the topic's several queries, those that no relevant example speaks for."""


def train(database: Database, topic: Topic, encoder: Embedder | None, progress: Progress) -> Learnt:
    with database.read() as session:
        kinds = examples.kinds(session, topic.id)
        given = examples.by_ids(session, fair_share(list(kinds), kinds.__getitem__))
        background = list(map(to_text, verdicts.background(session, topic.id, MAX_BACKGROUND)))
        arrivals = verdicts.count_latest(session, topic.id)
    taught = [
        texts.Example(to_text(one.document), one.relevant, tuple(one.subtopics), one.rated)
        for one in given
    ]
    embedder = encoder and StoredEmbeddings(database, encoder, progress)
    chosen = definition_of(topic)
    model = Model(
        taught, background, embedder, chosen.strictness, chosen.method, chosen.features, arrivals
    )
    return Learnt(model, _untaught(topic.queries, given) if len(topic.queries) > 1 else {})


def _untaught(queries: Sequence[str], given: Sequence[Example]) -> dict[str | None, texts.Doubt]:
    wanted = [to_content(one.document) for one in given if one.relevant]
    doubts: dict[str | None, texts.Doubt] = {}
    for typed in queries:
        query = parse(typed)
        answers = [one.relevant for one in given if one.verdict.query == typed]
        if not any(answers) and not any(content.fits(query) for content in wanted):
            doubts[typed] = texts.Doubt.QUERY.after(len(answers))
    return doubts
