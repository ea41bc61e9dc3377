"""What a topic's suggestions are drawn from."""

from collections.abc import Sequence
from dataclasses import dataclass

from classifier import texts
from classifier.survey import Survey
from nightsift.documents import any_query, to_content, to_text
from storage import examples, suggestions
from storage.database import Database
from storage.tables import Topic

_MOST_EXAMPLES, _MOST_RESULTS = 500, 3000


@dataclass(frozen=True)
class Evidence:
    survey: Survey
    verdict_ids: Sequence[int]
    """For each of the survey's rows."""
    missed: Sequence[int]
    """The rows of the relevant examples that no search has found, and no query fits."""


def gather(database: Database, topic: Topic) -> Evidence | None:
    """The latest examples and results; None if there is no relevant one."""
    with database.read() as session:
        given = examples.page(session, topic.id, 0, _MOST_EXAMPLES)
        found = suggestions.recent_results(session, topic.id, _MOST_RESULTS)
    verdicts = [*(one.verdict for one in given), *found]
    if not any(one.relevant for one in verdicts):
        return None
    survey = Survey(
        [texts.Example(to_text(one.document), one.relevant, tuple(one.subtopics)) for one in given],
        [
            (to_text(one.document), texts.Verdict(one.score, one.relevant, tuple(one.subtopics)))
            for one in found
        ],
    )
    query = any_query(topic)
    missed = [
        row
        for row, one in enumerate(given)
        if query and one.relevant and not one.rated
        if not to_content(one.document).fits(query)
    ]
    return Evidence(survey, [one.id for one in verdicts], missed)
