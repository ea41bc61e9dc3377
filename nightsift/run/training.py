"""Rebuilds a topic's model from what is stored."""

from classifier import texts
from classifier.encoder import Embedder
from classifier.model import Model
from classifier.sampling import MAX_BACKGROUND, MAX_EXAMPLES
from nightsift.documents import to_text
from storage import examples, verdicts
from storage.database import Database
from storage.tables import Topic


def train(database: Database, topic: Topic, embedder: Embedder | None) -> Model:
    with database.read() as session:
        given = [
            texts.Example(
                to_text(one.verdict.document), one.relevant, tuple(one.subtopics), one.rated
            )
            for one in examples.latest(session, topic.id, MAX_EXAMPLES // 4)
        ]
        background = list(map(to_text, verdicts.background(session, topic.id, MAX_BACKGROUND)))
    return Model(given, background, embedder, texts.Strictness(topic.strictness))
