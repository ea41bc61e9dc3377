"""Filter, subtopics and collect: gives each waiting group its verdict."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import lru_cache
from typing import TYPE_CHECKING

from classifier import texts
from crawler.languages import LANGUAGES
from crawler.matching import Content
from crawler.query import Query, parse
from nightsift.documents import any_query, to_content, to_text
from nightsift.rules import Rules
from nightsift.run.progress import Progress, silent
from nightsift.subtopics import within_size
from storage import examples, readings, topics, verdicts
from storage.database import Database, chunks
from storage.tables import Delivery, Document, Topic, Verdict

if TYPE_CHECKING:
    from classifier.encoder import Embedder
    from classifier.model import Model
    from nightsift.run.training import Learnt

REJUDGED = timedelta(days=14)
# Rewrites are looked for among this many of the best pending hits; a digest shows fewer.
_FOLDED_AMONG = 300
_LEAST_KEPT_SCORE = 0.01
_parsed = lru_cache(parse)
_Encoder = Callable[[], "Embedder | None"]


def reopen(database: Database, topic_id: int) -> Topic:
    """If the user has changed the topic, its recent documents wait to be judged again."""
    with database.write() as session:
        topics.hold(session, topic_id)
        topic = session.get_one(Topic, topic_id)
        if topic.changed_at:
            verdicts.make_stale(session, topic_id, topic.changed_at - REJUDGED)
            # A large import is completed in several passes.
            if not examples.incomplete(session, topic_id, 1):
                topic.changed_at = None
        return topic


def judge(database: Database, topic_id: int, encoder: _Encoder, progress: Progress) -> None:
    with database.read() as session:
        topic = session.get_one(Topic, topic_id)
        waiting = verdicts.stale_ids(session, topic_id)
    if not waiting:
        return
    learnt = _learn(database, topic, encoder, progress)
    done = 0
    for ids in chunks(waiting):
        progress("Judging", done, len(waiting))
        with database.read() as session:
            batch = verdicts.by_ids(session, ids)
        decided = _decide(topic, learnt, batch)
        with database.write() as session:
            starred = readings.starred(session, ids)
            # Read again: a verdict that the user rated meanwhile is no longer stale.
            for verdict in verdicts.by_ids(session, ids, lock=True, whole=False):
                if verdict.stale:
                    _record(verdict, decided[verdict.id], verdict.id in starred)
        done += len(ids)
    if learnt is not None:
        _fold_rewrites(database, topic_id, learnt.model)


def try_out(
    database: Database, topic: Topic, document: Document, encoder: _Encoder
) -> texts.Verdict:
    """What the verdict would be on a document that is not stored, had a search returned it."""
    learnt = _learn(database, topic, encoder, silent)
    return _decide(topic, learnt, [Verdict(id=0, document=document, matched=True)])[0]


def _learn(
    database: Database, topic: Topic, encoder: _Encoder, progress: Progress
) -> "Learnt | None":
    with database.read() as session:
        if not examples.can_teach(session, topic.id):
            return None
    progress("Learning", 0, 1)
    # scikit-learn takes a second to import, which a night with nothing new should not pay.
    from nightsift.run.training import train

    return train(database, topic, encoder(), progress)


def _decide(
    topic: Topic, learnt: "Learnt | None", batch: Sequence[Verdict]
) -> dict[int, texts.Verdict]:
    """The query and the languages, then the model if there is one, then the rules."""
    query, rules = any_query(topic), Rules(topic.rules)
    contents = {verdict.id: to_content(verdict.document) for verdict in batch}
    decided = {one.id: _screen(one, contents[one.id], query, topic.languages) for one in batch}
    matched = {one.id: one for one in batch if decided[one.id].relevant}
    if learnt is not None:
        judged = learnt.model.judge([to_text(one.document) for one in matched.values()])
        for one, verdict in zip(matched.values(), judged, strict=True):
            doubt = verdict.doubt and learnt.untaught.get(one.query, verdict.doubt)
            decided[one.id] = replace(verdict, doubt=doubt)
    return {key: rules.apply(verdict, contents[key]) for key, verdict in decided.items()}


def _screen(
    verdict: Verdict, content: Content, query: Query | None, languages: Sequence[str]
) -> texts.Verdict:
    # Web engines ignore the syntax that they don't know, and the query may have changed since.
    trusted = verdict.matched and (not verdict.query or content.allows(_parsed(verdict.query)))
    if query and not trusted and not content.fits(query):
        return texts.Verdict.by_query(False)
    if languages:
        from classifier.languages import is_foreign

        if is_foreign(to_text(verdict.document), languages):
            wanted = " or ".join(LANGUAGES[code].name for code in languages)
            return texts.Verdict(0, False, reasons=(f"Is not in {wanted}",))
    return texts.Verdict.by_query(True)


def _record(verdict: Verdict, decided: texts.Verdict, starred: bool) -> None:
    promoted = verdict.judged and decided.relevant and not verdict.relevant
    verdict.stale, verdict.judged = False, True
    # What is starred or a digest has listed stays in the collection, as its reader saw it.
    kept = starred or verdict.delivery is Delivery.LISTED
    if kept and verdict.relevant and not decided.relevant:
        return
    if promoted and verdict.delivery is Delivery.PENDING:
        verdict.delivery = Delivery.PROMOTED
    verdict.relevant, verdict.score = decided.relevant, decided.score
    verdict.subtopics, verdict.reasons = within_size(decided.subtopics), list(decided.reasons)
    scores = decided.subtopic_scores.items()
    verdict.subtopic_scores = {path: round(p, 3) for path, p in scores if p >= _LEAST_KEPT_SCORE}
    verdict.keywords, verdict.doubt = list(decided.keywords), decided.doubt


def _fold_rewrites(database: Database, topic_id: int, model: "Model") -> None:
    with database.read() as session:
        ids = verdicts.hit_ids(session, topic_id, Delivery.PENDING)[:_FOLDED_AMONG]
        pending = {one.id: to_text(one.document) for one in verdicts.by_ids(session, ids)}
    retold = model.rewrites([pending[key] for key in ids])
    with database.write() as session:
        leaders = {key: ids[retold[at]] if at in retold else None for at, key in enumerate(ids)}
        verdicts.set_rewrites(session, leaders)
