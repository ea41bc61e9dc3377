"""An encoder whose work is kept, so that each document is embedded once for all topics."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from classifier.encoder import Embedder
from classifier.texts import Text
from classifier.vectors import Floats
from nightsift.run.progress import Progress
from storage import embeddings
from storage.database import Database, chunks


@dataclass(frozen=True)
class StoredEmbeddings:
    """For texts whose `id` is a stored document's. One text may have none."""

    database: Database
    encoder: Embedder
    progress: Progress

    @property
    def identity(self) -> str:
        return self.encoder.identity

    def understands(self, language: str) -> bool:
        return self.encoder.understands(language)

    def embed(self, texts: Sequence[Text]) -> Floats:
        with self.database.read() as session:
            known = embeddings.of_documents(session, [text.id for text in texts], self.identity)
        missing = [text for text in texts if text.id not in known]
        done = 0
        for chunk in chunks(missing, 100):
            self.progress("Embedding", done, len(missing))
            vectors = self.encoder.embed(chunk).astype("<f2")
            fresh = {text.id: row.tobytes() for text, row in zip(chunk, vectors, strict=True)}
            if stored := {key: vector for key, vector in fresh.items() if key}:
                with self.database.write() as session:
                    embeddings.store(session, stored, self.identity)
            known |= fresh
            done += len(chunk)
        return np.array([np.frombuffer(known[text.id], "<f2").reshape(2, -1) for text in texts])
