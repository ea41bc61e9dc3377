"""Filter, subtopics and collect: gives each waiting group its verdict."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from classifier import texts
from nightsift.run.progress import Progress
from storage import examples, verdicts
from storage.database import Database, chunks
from storage.tables import Delivery, Document, Verdict

if TYPE_CHECKING:
    from classifier.model import Model


def judge(database: Database, topic_id: int, progress: Progress) -> None:
    with database.read() as session:
        waiting = verdicts.stale_ids(session, topic_id)
    if not waiting:
        return
    progress("Judging", 0, len(waiting))
    model = _train(database, topic_id)
    done = 0
    for ids in chunks(waiting):
        with database.read() as session:
            batch = verdicts.by_ids(session, ids)
        decided = _decide(model, batch)
        with database.write() as session:
            # Read again: a verdict that the user rated meanwhile is no longer stale.
            for verdict in verdicts.by_ids(session, ids, lock=True):
                if verdict.stale:
                    _record(verdict, decided[verdict.id])
        done += len(ids)
        progress("Judging", done, len(waiting))


def _train(database: Database, topic_id: int) -> "Model | None":
    """The topic's model, or None while it is a plain keyword alert."""
    with database.read() as session:
        given = [
            texts.Example(_text(one.verdict.document), one.relevant, tuple(one.subtopics))
            for one in examples.of_topic(session, topic_id)
        ]
        if not any(example.relevant for example in given):
            return None
        # scikit-learn takes a second to import, which a night with nothing new should not pay.
        from classifier.model import MAX_BACKGROUND, Model

        background = list(map(_text, verdicts.background(session, topic_id, MAX_BACKGROUND)))
    return Model(given, background)


def _decide(model: "Model | None", batch: Sequence[Verdict]) -> dict[int, texts.Verdict]:
    decided = {verdict.id: texts.Verdict.by_query(verdict.matched) for verdict in batch}
    if model is not None:
        matched = [verdict for verdict in batch if verdict.matched]
        judged = model.judge([_text(verdict.document) for verdict in matched])
        decided.update(zip((verdict.id for verdict in matched), judged, strict=True))
    return decided


def _record(verdict: Verdict, decided: texts.Verdict) -> None:
    verdict.stale = False
    # What a digest has listed stays in the collection, as the digest showed it.
    if verdict.delivery is Delivery.LISTED and verdict.relevant and not decided.relevant:
        return
    verdict.relevant, verdict.score = decided.relevant, decided.score
    verdict.subtopics, verdict.reasons = list(decided.subtopics), list(decided.reasons)
    verdict.keywords = list(decided.keywords)


def _text(document: Document) -> texts.Text:
    return texts.Text(document.title, document.text)
