"""What training costs at the largest background, embedding aside."""

import gzip
import json
import random
import time
import tracemalloc
from collections.abc import Sequence
from pathlib import Path

from benchmarks.relevance.measures import Figures
from classifier.encoder import Embedder
from classifier.model import Model
from classifier.sampling import MAX_BACKGROUND
from classifier.texts import Example, Text

_EXAMPLES = 500


def training_cost(data: Path, corpus: str, encoder: Embedder) -> Figures:
    with gzip.open(data / "corpora" / f"{corpus}.jsonl.gz") as lines:
        rows = random.Random(0).sample(list(map(json.loads, lines)), _EXAMPLES + MAX_BACKGROUND)
    texts = [Text(row["title"], row["text"]) for row in rows]
    wanted = sorted({label for row in rows[:5] for label in row["labels"]})
    labels: list[Sequence[str]] = [[one for one in row["labels"] if one in wanted] for row in rows]
    examples = [
        Example(texts[at], bool(labels[at]), tuple(labels[at]), rated=at > 20)
        for at in range(_EXAMPLES)
    ]
    encoder.embed(texts)
    tracemalloc.start()
    Model(examples, texts[_EXAMPLES:], encoder)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    start = time.process_time()
    Model(examples, texts[_EXAMPLES:], encoder)
    return {"CPU s": time.process_time() - start, "peak MB": peak / 10**6}
