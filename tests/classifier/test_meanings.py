from dataclasses import dataclass, field
from zlib import crc32

import numpy as np
import pytest

from classifier.model import Model
from classifier.texts import Example, Text
from tests.support.stories import VOCABULARY, story

EXAMPLES = [Example(Text("", story("habitat", -1 - number).text), True) for number in range(8)]
KINDS = list(VOCABULARY)


@dataclass
class HashingEncoder:
    identity: str = "hashing"
    read: set = field(default_factory=set)

    def understands(self, language):
        return True

    def embed(self, texts):
        self.read.update(texts)
        places = [[crc32(word.encode()) % 64 for word in text.body.split()] for text in texts]
        counts = np.array([np.bincount(row, minlength=64) for row in places]).reshape(-1, 1, 64)
        return (counts / np.linalg.norm(counts, axis=2, keepdims=True)).repeat(2, axis=1)


def judge(count, arrivals):
    """The places of the hits, and the share of the stream that the encoder read."""
    stream = [Text("", story(KINDS[at % 4], at, 30).text, language="en") for at in range(count)]
    encoder = HashingEncoder()
    verdicts = Model(EXAMPLES, stream, encoder, arrivals=arrivals).judge(stream)
    hits = {at for at, verdict in enumerate(verdicts) if verdict.relevant}
    return hits, len(encoder.read.intersection(stream)) / len(set(stream))


def test_of_a_flood_only_the_likelier_are_embedded_and_the_hits_stay():
    (hits, read), (hits_if_all, _) = judge(700, 5000), judge(700, 700)
    assert read < 0.45
    assert len(hits ^ hits_if_all) < 0.05 * len(hits_if_all)


@pytest.mark.parametrize(("count", "arrivals"), [(700, 1000), (50, 5000)])
def test_a_usual_night_or_a_small_background_is_embedded_whole(count, arrivals):
    assert judge(count, arrivals)[1] == 1
