"""Filter, subtopics and collect: gives each waiting group its verdict."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from classifier import texts
from crawler.matching import Content
from crawler.query import Query, parse
from nightsift.documents import to_text
from nightsift.rules import Rules
from nightsift.run.progress import Progress
from nightsift.run.search import any_query
from storage import examples, verdicts
from storage.database import Database, chunks
from storage.tables import Delivery, Document, Topic, Verdict

if TYPE_CHECKING:
    from classifier.encoder import Embedder
    from classifier.model import Model

# Rewrites are looked for among this many of the best pending hits; a digest shows fewer.
_FOLDED_AMONG = 300


def judge(
    database: Database,
    topic_id: int,
    encoder: "Callable[[], Embedder | None]",
    progress: Progress,
) -> None:
    with database.read() as session:
        topic = session.get_one(Topic, topic_id)
        waiting = verdicts.stale_ids(session, topic_id)
        taught = examples.count(session, topic_id, relevant=True) > 0
    if not waiting:
        return
    model = _train(database, topic, encoder(), progress) if taught else None
    decide = _Decider(topic, model, _untaught_queries(database, topic))
    done = 0
    for ids in chunks(waiting):
        progress("Judging", done, len(waiting))
        with database.read() as session:
            batch = verdicts.by_ids(session, ids)
        decided = decide(batch)
        with database.write() as session:
            # Read again: a verdict that the user rated meanwhile is no longer stale.
            for verdict in verdicts.by_ids(session, ids, lock=True):
                if verdict.stale:
                    _record(verdict, decided[verdict.id])
        done += len(ids)
    if model is not None:
        _fold_rewrites(database, topic_id, model)


def _train(
    database: Database, topic: Topic, encoder: "Embedder | None", progress: Progress
) -> "Model":
    progress("Learning", 0, 1)
    # scikit-learn takes a second to import, which a night with nothing new should not pay.
    from nightsift.run.embeddings import StoredEmbeddings
    from nightsift.run.training import train

    return train(database, topic, encoder and StoredEmbeddings(database, encoder, progress))


class _Decider:
    """The query, then the model if there is one, then the rules."""

    def __init__(self, topic: Topic, model: "Model | None", untaught: set[str]) -> None:
        self._query: Query | None = any_query(topic)
        self._model, self._untaught, self._rules = model, untaught, Rules(topic.rules)

    def __call__(self, batch: Sequence[Verdict]) -> dict[int, texts.Verdict]:
        contents = {verdict.id: _content(verdict.document) for verdict in batch}
        # The query may have changed since the document was held against it.
        matched = [
            one
            for one in batch
            if one.matched or not self._query or contents[one.id].fits(self._query)
        ]
        decided = {one.id: texts.Verdict.by_query(False) for one in batch}
        decided.update(zip((one.id for one in matched), self._by_model(matched), strict=True))
        return {key: self._rules.apply(verdict, contents[key]) for key, verdict in decided.items()}

    def _by_model(self, batch: Sequence[Verdict]) -> list[texts.Verdict]:
        if self._model is None:
            return [texts.Verdict.by_query(True)] * len(batch)
        judged = self._model.judge([to_text(one.document) for one in batch])
        return [
            replace(verdict, doubt=texts.Doubt.QUERY)
            if one.query in self._untaught and not verdict.relevant
            else verdict
            for one, verdict in zip(batch, judged, strict=True)
        ]


def _untaught_queries(database: Database, topic: Topic) -> set[str]:
    """Of a topic's several queries, those that the examples say nothing about."""
    if len(topic.queries) < 2:
        return set()
    with database.read() as session:
        given = examples.latest(session, topic.id, 250)
    wanted = [_content(one.verdict.document) for one in given if one.relevant]

    def is_taught(typed: str) -> bool:
        answers = [one.relevant for one in given if one.verdict.query == typed]
        query = parse(typed)
        enough = any(answers) or len(answers) >= texts.REFUSALS
        return enough or any(content.fits(query) for content in wanted)

    return {typed for typed in topic.queries if not is_taught(typed)}


def _record(verdict: Verdict, decided: texts.Verdict) -> None:
    promoted = verdict.judged and decided.relevant and not verdict.relevant
    verdict.stale, verdict.judged = False, True
    # What a digest has listed stays in the collection, as the digest showed it.
    if verdict.delivery is Delivery.LISTED and verdict.relevant and not decided.relevant:
        return
    if promoted and verdict.delivery is Delivery.PENDING:
        verdict.delivery = Delivery.PROMOTED
    verdict.relevant, verdict.score = decided.relevant, decided.score
    verdict.subtopics, verdict.reasons = list(decided.subtopics), list(decided.reasons)
    verdict.keywords, verdict.doubt = list(decided.keywords), decided.doubt


def _fold_rewrites(database: Database, topic_id: int, model: "Model") -> None:
    with database.read() as session:
        ids = verdicts.hit_ids(session, topic_id, Delivery.PENDING)[:_FOLDED_AMONG]
        pending = {one.id: to_text(one.document) for one in verdicts.by_ids(session, ids)}
    retold = model.rewrites([pending[key] for key in ids])
    with database.write() as session:
        leaders = {key: ids[retold[at]] if at in retold else None for at, key in enumerate(ids)}
        verdicts.set_rewrites(session, leaders)


def _content(document: Document) -> Content:
    return Content(f"{document.title}\n{document.text}", document.url)
