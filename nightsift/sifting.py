"""Verdicts on documents in hand, with no database."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from classifier.encoder import Embedder
from classifier.hierarchy import with_ancestors
from classifier.model import Model
from classifier.sampling import MAX_BACKGROUND, evenly, fair_share
from classifier.texts import Example, Feature, Method, Strictness, Text, Verdict
from crawler.inputs.records import Record
from crawler.query import Query
from nightsift.documents import to_content
from nightsift.errors import UsageError
from nightsift.subtopics import Spellings


@dataclass(frozen=True)
class Sifted:
    verdicts: list[Verdict]
    examples: list[Example]
    """The distinct ones."""
    model: Model | None
    """None where the query decided."""


def sift(
    documents: Sequence[Record],
    examples: Sequence[Record],
    query: Query | None,
    encoder: Callable[[], Embedder | None],
    strictness: Strictness,
    method: Method = Method.AUTO,
    features: Collection[Feature] = (),
) -> Sifted:
    """The documents are their own background. The query decides only where no example can."""
    texts = [as_text(record) for record in documents]
    given, model = _merged(examples), None
    if any(example.relevant for example in given.values()):
        taught = fair_share(list(given.values()), lambda one: (one.relevant, one.subtopics))
        unrated = [text for text in dict.fromkeys(texts) if text not in given]
        background = evenly(unrated, MAX_BACKGROUND)
        model = Model(taught, background, encoder(), strictness, method, features, len(texts))
        verdicts = list(model.judge(texts))
    elif query is not None:
        verdicts = [_by_query(record, query) for record in documents]
    else:
        raise UsageError("There is no relevant example to learn from; give --examples or --query.")
    verdicts = [
        _as_given(given[text]) if text in given else verdict
        for text, verdict in zip(texts, verdicts, strict=True)
    ]
    return Sifted(verdicts, list(given.values()), model)


def _merged(records: Sequence[Record]) -> dict[Text, Example]:
    """A text that is given twice has its last relevance, and all its subtopics."""
    given: dict[Text, Example] = {}
    spellings = Spellings()
    for record in records:
        text = as_text(record)
        earlier = given[text].subtopics if text in given else ()
        subtopics = spellings.of_all(earlier + record.subtopics)
        given[text] = Example(text, bool(record.relevant), subtopics)
    return given


def as_text(record: Record) -> Text:
    document = record.document
    return Text(
        document.title, document.text, document.emphasis, url=document.url, links=document.links
    )


def _by_query(record: Record, query: Query) -> Verdict:
    return Verdict.by_query(to_content(record.document).fits(query))


def _as_given(example: Example) -> Verdict:
    reasons = ("It is one of your examples",)
    scores = dict.fromkeys(sorted(with_ancestors(example.subtopics)), 1.0)
    relevant = example.relevant
    return Verdict(float(relevant), relevant, example.subtopics, reasons, subtopic_scores=scores)
