"""Suggests subtopics for the hits that cluster apart from those that a topic has."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from classifier.clusters import clusters
from nightsift.suggestions.evidence import Evidence
from storage.tables import Advice, Suggestion

_MOST_SUBTOPICS = 3
_FIRST_EXAMPLES = 5
_TITLE_CHARS = 60


def suggest_subtopics(
    evidence: Evidence, known: Collection[str], dismissed: Sequence[Suggestion]
) -> list[Suggestion]:
    return list(islice(_suggestions(evidence, known, dismissed), _MOST_SUBTOPICS))


def _suggestions(
    evidence: Evidence, known: Collection[str], dismissed: Sequence[Suggestion]
) -> Iterator[Suggestion]:
    taken = {path.casefold() for path in known}
    for cluster in clusters(evidence.survey):
        name = " & ".join(cluster.words[:2])
        members = [evidence.verdict_ids[row] for row in cluster.rows]
        # A cluster's name drifts as hits arrive, so a dismissed one is known by its members.
        if name in taken or any(_is_among(one.members, members) for one in dismissed):
            continue
        taken.add(name)
        reason = f"{len(members):,} hits and examples are about {', '.join(cluster.words)}"
        if title := evidence.survey.texts[cluster.rows[0]].title:
            cut = "…" * (len(title) > _TITLE_CHARS)
            reason += f", such as “{title[:_TITLE_CHARS]}{cut}”"
        yield Suggestion(
            kind=Advice.SUBTOPIC, value=name, reason=reason, members=members[:_FIRST_EXAMPLES]
        )


def _is_among(some: Sequence[int], members: Sequence[int]) -> bool:
    return 2 * len(set(some).intersection(members)) > len(some)
