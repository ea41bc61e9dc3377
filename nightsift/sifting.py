"""Verdicts on documents in hand, with no database."""

from collections.abc import Sequence

from classifier.model import MAX_BACKGROUND, Model
from classifier.texts import Example, Text, Verdict
from crawler.inputs.records import Record
from crawler.matching import matches
from crawler.query import Query
from nightsift.errors import UsageError


def sift(
    documents: Sequence[Record], examples: Sequence[Record], query: Query | None
) -> list[Verdict]:
    """The documents are their own background. The query decides only where no example can."""
    texts = [_text(record) for record in documents]
    given = {_text(one): Example(_text(one), one.relevant, one.subtopics) for one in examples}
    if any(example.relevant for example in given.values()):
        stream = [text for text in dict.fromkeys(texts) if text not in given]
        step = max(1, len(stream) / MAX_BACKGROUND)
        background = [stream[int(at * step)] for at in range(min(len(stream), MAX_BACKGROUND))]
        verdicts = list(Model(list(given.values()), background).judge(texts))
    elif query is not None:
        verdicts = [_by_query(record, query) for record in documents]
    else:
        raise UsageError("There is no relevant example to learn from; give --examples or --query.")
    return [
        _as_given(given[text]) if text in given else verdict
        for text, verdict in zip(texts, verdicts, strict=True)
    ]


def _text(record: Record) -> Text:
    return Text(record.document.title, record.document.text)


def _by_query(record: Record, query: Query) -> Verdict:
    document = record.document
    return Verdict.by_query(matches(query, f"{document.title}\n{document.text}", document.url))


def _as_given(example: Example) -> Verdict:
    reasons = ("It is one of your examples",)
    return Verdict(float(example.relevant), example.relevant, example.subtopics, reasons)
