"""Which texts have which words and phrases, in a form that a search engine can be asked for."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from classifier.texts import Text
from classifier.words import Terms, words


class Vocabulary:
    def __init__(self, texts: Sequence[Text], language: str) -> None:
        terms = Terms(language)
        columns: dict[int, int] = {}
        self.spelled: list[str] = []
        rows = []
        for text in texts:
            row = set()
            for word in dict.fromkeys(words(text)):
                for stem in terms.of(word)[:1]:
                    if stem not in columns:
                        columns[stem] = len(columns)
                        self.spelled.append(word)
                    row.add(columns[stem])
            rows.append(sorted(row))
        starts = np.cumsum([0, *map(len, rows)])
        indices = [column for row in rows for column in row]
        self.has = sparse.csr_array(
            (np.ones(len(indices)), indices, starts), (len(rows), len(columns))
        )
