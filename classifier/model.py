"""A topic's model: trained from its examples and background, it turns texts into verdicts."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import repeat

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from classifier.boilerplate import without_boilerplate
from classifier.encoder import Embedder
from classifier.filter import Decision, Filter
from classifier.languages import Languages
from classifier.meanings import Meanings, no_meanings
from classifier.reasons import Keywords, explain
from classifier.rewrites import find_rewrites, usual_likeness
from classifier.sampling import telling_rows
from classifier.sorter import Filing
from classifier.space import Space
from classifier.subtopics import Subtopics, learn_subtopics
from classifier.texts import (
    Doubt,
    Example,
    Feature,
    LearntRule,
    Method,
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
# On matrices of this size, more threads only burn more time.
_one_thread = partial(threadpool_limits, 1, "blas")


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
        arrivals: int | None = None,
    ) -> None:
        """`arrivals` is how many documents have just come together; by default, the background."""
        self._embedder, self._strictness = embedder, strictness
        self._arrivals = len(background) if arrivals is None else arrivals
        languages = Languages([example.text for example in examples if example.relevant])
        stripped = without_boilerplate([example.text for example in examples], background)
        classes = [example.subtopics or (_KINDS[example.relevant],) for example in examples]
        self._space = Space([*stripped, *background], classes, languages, features)

        spoken, vectors = self._space.languages, self._space.vectors
        taught = telling_rows(vectors[: len(examples)], examples)
        wanted = [at for at in taught if examples[at].relevant]
        self._usual = usual_likeness(vectors[wanted[:_USUAL_AMONG]])
        self._refused = Counter(spoken[at] for at in taught if not examples[at].relevant)

        self._filters: dict[str, Filter] = {}
        self._encoded: dict[str, Meanings] = {}
        with _one_thread():
            openings = self._learn_filters(languages.known, examples, background, taught)
            self._width = max(map(len, openings.values()), default=0)
            meanings = self._meanings(openings, len(examples))
            self._subtopics = learn_subtopics(method, self._space, examples, meanings)
        self._relevance = None
        if method is not Method.AUTO and has_both_kinds(len(wanted), len(taught) - len(wanted)):
            kinds = [(_KINDS[examples[at].relevant],) for at in taught]
            self._relevance = Subtopics(method, self._space, taught, kinds, meanings[taught])

    @property
    def relevance_rules(self) -> list[LearntRule]:
        """In the order in which they are tried. Only the method `rules` has any."""
        return self._relevance.sorter.rules if self._relevance else []

    @property
    def subtopic_rules(self) -> list[LearntRule]:
        return self._subtopics.sorter.rules

    def judge(self, texts: Sequence[Text]) -> Iterator[Verdict]:
        for start in range(0, len(texts), _BATCH):
            with _one_thread():
                verdicts = self._judge(texts[start : start + _BATCH])
            yield from verdicts

    def rewrites(self, texts: Sequence[Text]) -> dict[int, int]:
        """For each text that retells an earlier one, that one's place."""
        if len(texts) < 2:
            return {}
        return find_rewrites(self._space.place(texts)[1], self._usual)

    def _learn_filters(
        self,
        languages: Sequence[str],
        examples: Sequence[Example],
        background: Sequence[Text],
        taught: Sequence[int],
    ) -> dict[int, Floats]:
        """From the examples at `taught`. Returns the embeddings of their openings, by row."""
        texts = [*(example.text for example in examples), *background]
        spoken, vectors = self._space.languages, self._space.vectors
        # The background speaks against whatever is in it, so a retold story is there only once.
        retold = find_rewrites(vectors[len(examples) :], self._usual)
        openings: dict[int, Floats] = {}
        for language in languages:
            given = [at for at in taught if spoken[at] == language]
            own = [examples[at] for at in given]
            if not any(example.relevant for example in own):
                continue
            found = [at for at in range(len(examples), len(texts)) if spoken[at] == language]
            if self._embedder and self._embedder.understands(language):
                self._encoded[language] = Meanings(
                    self._embedder,
                    own,
                    [texts[at] for at in found],
                    vectors[given + found],
                    self._arrivals,
                )
            stream = [at for at in found if at - len(examples) not in retold]
            rows = given + stream
            embeddings = self._embed(language, rows, texts, vectors, spoken)
            self._filters[language] = Filter(
                own, [texts[at] for at in stream], vectors[rows], embeddings, self._strictness
            )
            openings |= _openings(given, embeddings[: len(given)])
        return openings

    def _judge(self, texts: Sequence[Text]) -> list[Verdict]:
        counts, vectors = self._space.place(texts)
        kinds = self._relevance and self._relevance.sort(vectors, self._meanings({}, len(texts)))
        chances = [kind.scores.get(_KINDS[True], 0) for kind in kinds or ()]
        main = next(iter(self._filters))
        judges = [language if language in self._filters else main for language in counts.languages]
        decisions: dict[int, Decision] = {}
        openings: dict[int, Floats] = {}
        for language in set(judges):
            rows = [at for at, judge in enumerate(judges) if judge == language]
            embeddings = self._embed(language, rows, texts, vectors, counts.languages)
            openings |= _openings(rows, embeddings)
            imposed = ([chances[at] for at in rows], _CUTS[self._strictness]) if chances else None
            decided = self._filters[language].decide(vectors[rows], embeddings, imposed)
            decisions.update(zip(rows, decided, strict=True))
        filings = self._subtopics.sort(vectors, self._meanings(openings, len(texts)))
        keywords = Keywords(counts, self._space.words)
        verdicts = (
            self._verdict(language, decisions[at], partial(keywords.of, at))
            for at, language in enumerate(counts.languages)
        )
        return list(map(_filed, verdicts, filings, kinds or repeat(None)))

    def _verdict(
        self, language: str, decision: Decision, keywords: Callable[[Floats, int], tuple[str, ...]]
    ) -> Verdict:
        score, relevant = decision.probability, decision.relevant
        if language not in self._filters:
            doubt = Doubt.LANGUAGE.after(self._refused[language])
            reasons = (f"No relevant example is in its language ({language})",)
            return Verdict(score, False, reasons=reasons, doubt=doubt)
        telling = keywords(self._filters[language].word_weights, 1 if relevant else -1)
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

    def _embed(
        self,
        judge: str,
        rows: list[int],
        texts: Sequence[Text],
        vectors: sparse.csr_array,
        languages: Sequence[str],
    ) -> Floats:
        """These rows' embeddings, for the filter of the language `judge`."""
        if judge not in self._encoded:
            return no_meanings(len(rows))
        chosen, spoken = [texts[at] for at in rows], [languages[at] for at in rows]
        return self._encoded[judge].of(chosen, vectors[rows], spoken)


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
