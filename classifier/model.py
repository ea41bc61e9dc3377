"""A topic's model: trained from its examples and background, it turns texts into verdicts."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from classifier.boilerplate import without_boilerplate
from classifier.encoder import Embedder
from classifier.features import Bag, WordFeatures
from classifier.filter import Decision, Filter
from classifier.languages import Languages
from classifier.reasons import explain, weightiest
from classifier.rewrites import find_rewrites, usual_likeness
from classifier.sampling import telling_rows
from classifier.subtopics import Subtopics
from classifier.texts import Doubt, Example, Strictness, Text, Verdict
from classifier.vectors import Floats
from classifier.words import words

_BATCH = 500
_USUAL_AMONG = 100


class Model:
    """Needs a relevant example. Each language that has one gets a filter of its own: in a shared
    one, being in the examples' language would outweigh being on their subject.
    """

    def __init__(
        self,
        examples: Sequence[Example],
        background: Sequence[Text],
        embedder: Embedder | None = None,
        strictness: Strictness = Strictness.BALANCED,
    ) -> None:
        self._embedder = embedder
        self._embedded: dict[Text, Floats] = {}
        self._languages = Languages([example.text for example in examples if example.relevant])
        texts = [*(example.text for example in examples), *background]
        stripped = without_boilerplate(texts[: len(examples)], background)
        bags = list(map(self._bag, [*stripped, *background]))
        self._features = WordFeatures()
        vectors = self._features.fit_transform(bags)
        taught = telling_rows(vectors[: len(examples)], examples)
        self._subtopics = Subtopics(examples, vectors[: len(examples)])
        wanted = [at for at in taught if examples[at].relevant]
        self._usual = usual_likeness(vectors[wanted[:_USUAL_AMONG]])
        # The background speaks against whatever is in it, so a retold story is there only once.
        retold = find_rewrites(vectors[len(examples) :], self._usual)
        sample = [len(examples) + at for at in range(len(background)) if at not in retold]
        self._refused = Counter(bags[at].language for at in taught if not examples[at].relevant)
        self._filters: dict[str, Filter] = {}
        for language in self._languages.known:
            given = [at for at in taught if bags[at].language == language]
            stream = [at for at in sample if bags[at].language == language]
            if any(examples[at].relevant for at in given):
                embeddings = self._embed([texts[at] for at in given + stream], language, keep=True)
                # On matrices of this size, more threads only burn more time.
                with threadpool_limits(1, "blas"):
                    self._filters[language] = Filter(
                        [examples[at] for at in given],
                        [texts[at] for at in stream],
                        vectors[given + stream],
                        embeddings,
                        strictness,
                    )

    def judge(self, texts: Sequence[Text]) -> Iterator[Verdict]:
        for start in range(0, len(texts), _BATCH):
            yield from self._judge(texts[start : start + _BATCH])

    def rewrites(self, texts: Sequence[Text]) -> dict[int, int]:
        """For each text that retells an earlier one, that one's place."""
        if len(texts) < 2:
            return {}
        return find_rewrites(self._features.transform(list(map(self._bag, texts))), self._usual)

    def _judge(self, texts: Sequence[Text]) -> list[Verdict]:
        bags = [self._bag(text) for text in texts]
        vectors = self._features.transform(bags)
        subtopics = self._subtopics.sort(vectors)
        main = next(iter(self._filters))
        judges = [bag.language if bag.language in self._filters else main for bag in bags]
        verdicts = {}
        for language in set(judges):
            rows = [at for at, judge in enumerate(judges) if judge == language]
            embeddings = self._embed([texts[at] for at in rows], language)
            decisions = self._filters[language].decide(vectors[rows], embeddings)
            for at, decision in zip(rows, decisions, strict=True):
                verdicts[at] = self._verdict(bags[at], decision, subtopics[at])
        return [verdicts[at] for at in range(len(texts))]

    def _verdict(self, bag: Bag, decision: Decision, subtopics: tuple[str, ...]) -> Verdict:
        score, relevant = decision.probability, decision.relevant
        if bag.language not in self._filters:
            doubt = Doubt.LANGUAGE.after(self._refused[bag.language])
            reasons = (f"No relevant example is in its language ({bag.language})",)
            return Verdict(score, False, subtopics, reasons, doubt=doubt)
        weights = self._filters[bag.language].word_weights
        telling = weightiest(bag, self._features, weights, 1 if relevant else -1)
        return Verdict(
            score,
            relevant,
            subtopics,
            explain(relevant, telling, decision.nearest),
            keywords=telling if relevant else (),
            doubt=None if relevant else Doubt.NEAR_MISS if decision.near_miss else Doubt.FAR_MISS,
        )

    def _bag(self, text: Text) -> Bag:
        return Bag(self._languages.of(text), words(text))

    def _embed(self, texts: Sequence[Text], language: str, *, keep: bool = False) -> Floats:
        if self._embedder is None or not self._embedder.understands(language):
            return np.zeros((len(texts), 0, 0), np.float32)
        missing = [text for text in texts if text not in self._embedded]
        fresh = dict(zip(missing, self._embedder.embed(missing), strict=True))
        known = self._embedded | fresh
        if keep:
            self._embedded = known
        return np.array([known[text] for text in texts], np.float32)
