"""A sentence encoder on onnxruntime."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from hashlib import file_digest
from pathlib import Path
from typing import Protocol

import numpy as np

from classifier.texts import Text
from classifier.vectors import Floats

_MAX_TOKENS = 128
_CHARS_PER_TOKEN = 12
_HEADLINE_CHARS = 80
# English vocabularies have 30 to 50 thousand tokens, and multilingual ones over twice that.
_MULTILINGUAL_VOCABULARY = 100_000


class Embedder(Protocol):
    @property
    def identity(self) -> str:
        """Embeddings can be compared only where this is the same."""

    def understands(self, language: str) -> bool: ...

    def embed(self, texts: Sequence[Text]) -> Floats:
        """For each text, two unit vectors in half precision: of its opening, and of its title."""


class Encoder:
    def __init__(self, model: Path, tokenizer: Path) -> None:
        # Official builds report to Microsoft unless this is set before they load.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        with model.open("rb") as file:
            self.identity = file_digest(file, "sha256").hexdigest()[:16]
        settings = Tokenizer.from_file(str(tokenizer))
        settings.padding, settings.truncation = None, Truncation(_MAX_TOKENS)
        self._tokenizer = settings.compile()
        self._multilingual = self._tokenizer.get_vocab_size() > _MULTILINGUAL_VOCABULARY
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._inputs = [node.name for node in self._session.get_inputs()]
        # A model that is no sentence encoder fails here rather than in the middle of a run.
        self._encode("")

    def understands(self, language: str) -> bool:
        return self._multilingual or language == "en"

    def embed(self, texts: Sequence[Text]) -> Floats:
        with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool:
            return np.array(list(pool.map(self._views, texts)), np.float16)

    def _views(self, text: Text) -> tuple[Floats, Floats]:
        opening = f"{text.title}\n{text.body[: _MAX_TOKENS * _CHARS_PER_TOKEN]}"
        return self._encode(opening), self._encode(text.title or text.body[:_HEADLINE_CHARS])

    def _encode(self, content: str) -> Floats:
        # One text at a time: in a batch, a quantised model's output depends on the other texts.
        ids = np.array([self._tokenizer.encode(content).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        [tokens] = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        mean = np.atleast_2d(tokens).mean(axis=0)
        return np.asarray(mean / max(np.linalg.norm(mean), 1e-9))
