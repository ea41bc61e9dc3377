"""Suggests queries that would find what the present ones miss, and words to exclude."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from classifier.first_queries import word_pairs
from classifier.queries import Lead, Prospector
from classifier.survey import Survey
from classifier.texts import Example
from crawler.matching import Content
from crawler.query import leaves, parse
from crawler.sources.syntax import quoted
from nightsift.definitions import MAX_QUERIES
from nightsift.suggestions.evidence import Evidence
from nightsift.suggestions.trials import Trial, Trials
from nightsift.wording import counted
from storage.tables import Advice, Suggestion, Topic

MOST_TRIALS = 12
_MOST_LEADS = 200
_TERMS_IN_A_QUERY = 3
_MOST_EXCLUSIONS = 3
# A topic with fewer results has as much room to grow as one with these. Its query is likely poor.
_FEW_RESULTS = 200
# The rest were tuned on every other task of `benchmarks.suggestions`, from the first.
_CONCLUSIVE, _LEAST_PROMISE = 5, 0.2
# For each present result: what all the queries may add, and what an untried word is taken to add.
_MOST_GROWTH, _UNTRIED_GROWTH = 2.0, 0.3


@dataclass(frozen=True)
class _Tried:
    lead: Lead
    promising: int
    """The trial's new results that look like hits."""


async def suggest_queries(
    topic: Topic, evidence: Evidence, trials: Trials, dismissed: Sequence[Suggestion]
) -> list[Suggestion]:
    if not _can_improve(topic, evidence.survey):
        return []
    survey, prospector = evidence.survey, Prospector(evidence.survey)
    settled = [*topic.queries, *(one.value for one in dismissed)]
    if survey.given.all():
        pairs = await asyncio.to_thread(_from_examples, survey, settled)
        return pairs[: MAX_QUERIES - len(topic.queries)]
    leads = await asyncio.to_thread(_leads, prospector, evidence, settled)
    tried = await trials.search(topic, [lead.words for lead in leads])
    kept = await asyncio.to_thread(lambda: list(_worth_it(prospector, survey, leads, tried)))
    groups = _grouped(kept)[: MAX_QUERIES - len(topic.queries)]
    return [_suggestion(survey, group) for group in groups]


def suggest_exclusions(
    topic: Topic, evidence: Evidence, dismissed: Sequence[Suggestion]
) -> list[Suggestion]:
    if not _can_improve(topic, evidence.survey):
        return []
    found = Prospector(evidence.survey).exclusions()
    settled = [*topic.queries, *(one.value.removeprefix("-") for one in dismissed)]
    fresh = ((word, rejects) for word, rejects in found if not _is_in(word, settled))
    return [
        Suggestion(
            kind=Advice.EXCLUSION,
            value=f"-{word}",
            reason=f"In {counted(rejects, 'recent reject')}, and in no recent hit or near miss",
        )
        for word, rejects in islice(fresh, _MOST_EXCLUSIONS)
    ]


def _can_improve(topic: Topic, survey: Survey) -> bool:
    """Only an example tells a hit from noise. A first query would narrow feeds, not add to them."""
    return bool(topic.queries and (survey.given & survey.relevant).any())


def _from_examples(survey: Survey, settled: Sequence[str]) -> list[Suggestion]:
    """Before any results there is no noise to tell a telling word from a common one."""
    pairs = word_pairs(list(map(Example, survey.texts, survey.relevant)), without=" ".join(settled))
    return [
        Suggestion(kind=Advice.QUERY, value=pair, reason="Your examples dwell on these words")
        for pair in pairs
    ]


def _leads(prospector: Prospector, evidence: Evidence, settled: Sequence[str]) -> list[Lead]:
    leads = islice(prospector.leads(evidence.missed), _MOST_LEADS)
    return list(islice((one for one in leads if not _is_in(one.words, settled)), MOST_TRIALS))


def _is_in(words: str, queries: Sequence[str]) -> bool:
    content = Content(words, None)
    return any(content.fits(leaf) for one in queries for leaf in leaves(parse(one), excluded=True))


def _worth_it(
    prospector: Prospector, survey: Survey, leads: Sequence[Lead], trials: Mapping[str, Trial]
) -> Iterator[_Tried]:
    """Those that no trial speaks against, while together they would not swamp the topic.

    The first always fits, if only alone.
    """
    left = _MOST_GROWTH
    for lead in leads:
        promising, growth = 0, _UNTRIED_GROWTH
        if (trial := trials.get(lead.words)) is not None:
            promising = prospector.promising(lead, trial.new) if trial.new else 0
            if len(trial.new) >= _CONCLUSIVE and promising < _LEAST_PROMISE * len(trial.new):
                continue
            # For each result with the word that the topic has, the trial shows how many it lacks.
            share = len(lead.rows) / max(len(survey.texts), _FEW_RESULTS)
            growth = min(share * len(trial.new) / (trial.old + 1), _MOST_GROWTH)
        if growth <= left:
            left -= growth
            yield _Tried(lead, promising)


def _grouped(kept: Sequence[_Tried]) -> list[list[_Tried]]:
    """A few words of one subtopic to a query. Those that a trial bore out come first."""
    by_subtopic = defaultdict(list)
    ranked = sorted(kept, key=lambda one: not one.promising)
    for one in ranked:
        by_subtopic[one.lead.subtopic].append(one)
    groups = [
        its[start : start + _TERMS_IN_A_QUERY]
        for its in by_subtopic.values()
        for start in range(0, len(its), _TERMS_IN_A_QUERY)
    ]
    return sorted(groups, key=lambda group: ranked.index(group[0]))


def _suggestion(survey: Survey, group: Sequence[_Tried]) -> Suggestion:
    rows = frozenset().union(*(one.lead.rows for one in group))
    fitting, subtopic = int(survey.relevant[list(rows)].sum()), group[0].lead.subtopic
    reason = f"Fits {fitting:,} of your {survey.relevant.sum():,} recent hits and examples"
    if subtopic:
        reason += f", mainly on {subtopic}"
    # One result may have come up for several of the words.
    if promising := max(one.promising for one in group):
        reason += f"; a trial found {counted(promising, 'likely hit')} that your queries miss"
    value = " OR ".join(quoted(one.lead.words, plain=r"\S+") for one in group)
    return Suggestion(kind=Advice.QUERY, value=value, reason=reason)
