"""A topic's model: trained from its examples and background, it turns texts into verdicts."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from classifier.boilerplate import without_boilerplate
from classifier.encoder import Embedder
from classifier.features import Bag
from classifier.filter import Decision, Filter
from classifier.languages import Languages
from classifier.reasons import explain, weightiest
from classifier.rewrites import find_rewrites, usual_likeness
from classifier.sampling import telling_rows
from classifier.sorter import Filing
from classifier.space import Space
from classifier.subtopics import Subtopics, learn_subtopics
from classifier.texts import (
    Doubt,
    Example,
    Feature,
    Method,
    Rule,
    Strictness,
    Text,
    Verdict,
    has_both_kinds,
)
from classifier.vectors import Floats

_BATCH = 500
_USUAL_AMONG = 100
_KINDS = {True: "relevant", False: "irrelevant"}
# The probability from which a named method keeps a document.
_CUTS = {Strictness.FEWER: 0.7, Strictness.BALANCED: 0.5, Strictness.MISS_NOTHING: 0.1}


class Model:
    """Needs a relevant example. Each language that has one gets a filter of its own: in a shared
    one, being in the examples' language would outweigh being on their subject.

    A named method sorts the subtopics. Given examples of both kinds, it decides relevance too.
    """

    def __init__(
        self,
        examples: Sequence[Example],
        background: Sequence[Text],
        embedder: Embedder | None = None,
        strictness: Strictness = Strictness.BALANCED,
        method: Method = Method.AUTO,
        features: Collection[Feature] = (),
    ) -> None:
        self._embedder, self._cut = embedder, _CUTS[strictness]
        self._embedded: dict[Text, Floats] = {}
        languages = Languages([example.text for example in examples if example.relevant])
        texts = [*(example.text for example in examples), *background]
        stripped = without_boilerplate(texts[: len(examples)], background)
        classes = [example.subtopics or (_KINDS[example.relevant],) for example in examples]
        self._space = Space([*stripped, *background], classes, languages, features)
        bags, vectors = self._space.bags, self._space.vectors
        taught = telling_rows(vectors[: len(examples)], examples)
        wanted = [at for at in taught if examples[at].relevant]
        self._usual = usual_likeness(vectors[wanted[:_USUAL_AMONG]])
        # The background speaks against whatever is in it, so a retold story is there only once.
        retold = find_rewrites(vectors[len(examples) :], self._usual)
        sample = [len(examples) + at for at in range(len(background)) if at not in retold]
        self._refused = Counter(bags[at].language for at in taught if not examples[at].relevant)
        self._filters: dict[str, Filter] = {}
        openings: dict[int, Floats] = {}
        for language in languages.known:
            given = [at for at in taught if bags[at].language == language]
            stream = [at for at in sample if bags[at].language == language]
            if any(examples[at].relevant for at in given):
                embeddings = self._embed([texts[at] for at in given + stream], language, keep=True)
                openings |= _openings(given, embeddings[: len(given)])
                # On matrices of this size, more threads only burn more time.
                with threadpool_limits(1, "blas"):
                    self._filters[language] = Filter(
                        [examples[at] for at in given],
                        [texts[at] for at in stream],
                        vectors[given + stream],
                        embeddings,
                        strictness,
                    )
        self._width = max(map(len, openings.values()), default=0)
        meanings = self._meanings(openings, len(examples))
        with threadpool_limits(1, "blas"):
            self._subtopics = learn_subtopics(method, self._space, examples, meanings)
        self._relevance = None
        if method is not Method.AUTO and has_both_kinds([one.relevant for one in examples]):
            kinds = [(_KINDS[examples[at].relevant],) for at in taught]
            self._relevance = Subtopics(method, self._space, taught, kinds, meanings[taught])

    @property
    def relevance_rules(self) -> list[Rule]:
        """In the order in which they are tried. Only the method `rules` has any."""
        return self._relevance.sorter.rules if self._relevance else []

    @property
    def subtopic_rules(self) -> list[Rule]:
        return self._subtopics.sorter.rules

    def judge(self, texts: Sequence[Text]) -> Iterator[Verdict]:
        for start in range(0, len(texts), _BATCH):
            yield from self._judge(texts[start : start + _BATCH])

    def rewrites(self, texts: Sequence[Text]) -> dict[int, int]:
        """For each text that retells an earlier one, that one's place."""
        if len(texts) < 2:
            return {}
        return find_rewrites(self._space.place(texts)[1], self._usual)

    def _judge(self, texts: Sequence[Text]) -> list[Verdict]:
        bags, vectors = self._space.place(texts)
        kinds = self._relevance and self._relevance.sort(vectors, self._meanings({}, len(texts)))
        chances = [kind.scores.get(_KINDS[True], 0) for kind in kinds or ()]
        main = next(iter(self._filters))
        judges = [bag.language if bag.language in self._filters else main for bag in bags]
        decisions: dict[int, Decision] = {}
        openings: dict[int, Floats] = {}
        for language in set(judges):
            rows = [at for at, judge in enumerate(judges) if judge == language]
            embeddings = self._embed([texts[at] for at in rows], language)
            openings |= _openings(rows, embeddings)
            imposed = ([chances[at] for at in rows], self._cut) if chances else None
            decided = self._filters[language].decide(vectors[rows], embeddings, imposed)
            decisions.update(zip(rows, decided, strict=True))
        filings = self._subtopics.sort(vectors, self._meanings(openings, len(texts)))
        return [
            _filed(self._verdict(bag, decisions[at]), filings[at], kinds[at] if kinds else None)
            for at, bag in enumerate(bags)
        ]

    def _verdict(self, bag: Bag, decision: Decision) -> Verdict:
        score, relevant = decision.probability, decision.relevant
        if bag.language not in self._filters:
            doubt = Doubt.LANGUAGE.after(self._refused[bag.language])
            reasons = (f"No relevant example is in its language ({bag.language})",)
            return Verdict(score, False, reasons=reasons, doubt=doubt)
        weights = self._filters[bag.language].word_weights
        telling = weightiest(bag, self._space.words, weights, 1 if relevant else -1)
        return Verdict(
            score,
            relevant,
            reasons=explain(relevant, telling, decision.nearest),
            keywords=telling if relevant else (),
            doubt=None if relevant else Doubt.NEAR_MISS if decision.near_miss else Doubt.FAR_MISS,
        )

    def _meanings(self, openings: Mapping[int, Floats], count: int) -> Floats:
        """Zeros for the texts that the encoder does not understand."""
        blank = np.zeros(self._width, np.float32)
        return np.array([openings.get(at, blank) for at in range(count)])

    def _embed(self, texts: Sequence[Text], language: str, *, keep: bool = False) -> Floats:
        if self._embedder is None or not self._embedder.understands(language):
            return np.zeros((len(texts), 0, 0), np.float32)
        missing = [text for text in texts if text not in self._embedded]
        fresh = dict(zip(missing, self._embedder.embed(missing), strict=True))
        known = self._embedded | fresh
        if keep:
            self._embedded = known
        return np.array([known[text] for text in texts], np.float32)


def _openings(rows: Sequence[int], embeddings: Floats) -> dict[int, Floats]:
    return dict(zip(rows, embeddings[:, 0], strict=True)) if embeddings.size else {}


def _filed(verdict: Verdict, subtopics: Filing, relevance: Filing | None) -> Verdict:
    """The verdict with its subtopics, and with any rules that decided it among its reasons."""
    used = (relevance, subtopics if verdict.relevant else None)
    rules = tuple(f"Rule: {filing.rule}" for filing in used if filing and filing.rule)
    return replace(
        verdict,
        subtopics=subtopics.classes,
        subtopic_scores=subtopics.scores,
        reasons=verdict.reasons + rules,
    )
