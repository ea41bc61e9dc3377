"""Takes out of the examples the sentences that only show where they were saved from."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from classifier.texts import MAX_CHARS, Text

_SENTENCE_END = re.compile(r"(?<=[.!?。])\s+|\n")
_LEAST_CHARS, _LEAST_EXAMPLES = 20, 3
_MOST_SENTENCES = 100


def without_boilerplate(examples: Sequence[Text], background: Sequence[Text]) -> list[Text]:
    """Sentences that several examples repeat and the stream lacks would make the examples seem
    alike, and every result unlike them.
    """
    split = [_SENTENCE_END.split(text.body[:MAX_CHARS]) for text in examples]
    counts = Counter(sentence for sentences in split for sentence in dict.fromkeys(sentences))
    repeated = [
        s for s, n in counts.most_common() if n >= _LEAST_EXAMPLES and len(s) >= _LEAST_CHARS
    ]
    stream = "\n".join(text.body[:MAX_CHARS] for text in background) if repeated else ""
    boilerplate = {sentence for sentence in repeated[:_MOST_SENTENCES] if sentence not in stream}
    # Where nothing would be left, the examples are copies rather than stamped.
    return [
        replace(text, body=" ".join(s for s in sentences if s not in boilerplate) or text.body)
        for text, sentences in zip(examples, split, strict=True)
    ]
