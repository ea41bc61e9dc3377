"""Finds the sentence encoder that the settings name, downloading it once if need be."""

import io
import logging
import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nightsift.errors import EncoderError
from nightsift.run.progress import Progress

if TYPE_CHECKING:
    from classifier.encoder import Encoder

_MODELS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_PROBE_SECONDS = 5


class LazyEncoder:
    """Loads the encoder when first called. A failure is raised again, not tried again."""

    def __init__(self, name: str, progress: Progress) -> None:
        self._name, self._progress = name, progress

    def __call__(self) -> "Encoder | None":
        if isinstance(self._outcome, EncoderError):
            raise self._outcome
        return self._outcome

    @cached_property
    def _outcome(self) -> "Encoder | EncoderError | None":
        try:
            return load_encoder(self._name, self._progress)
        except EncoderError as error:
            return error


def load_encoder(name: str, progress: Progress) -> "Encoder | None":
    """`name` is a folder, a model on the Hugging Face hub, or `none`."""
    if name.lower() == "none":
        return None
    from classifier.encoder import Encoder

    try:
        folder = Path(name).expanduser()
        local = folder.is_dir() or name.startswith((".", "~")) or folder.is_absolute()
        return Encoder(*(_in_folder(folder) if local else _from_hub(name, progress)))
    # The hub's client, the tokenizer and onnxruntime share no narrower root.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0][:150] or type(error).__name__
        raise EncoderError(
            f"encoder: {name} could not be loaded ({cause}), so words alone were used; "
            "check the network, or set NIGHTSIFT_ENCODER to a folder or to none"
        ) from error


def _in_folder(folder: Path) -> tuple[Path, Path]:
    model = next((folder / name for name in _MODELS if (folder / name).is_file()), None)
    if model is None or not (folder / _TOKENIZER).is_file():
        raise FileNotFoundError(f"the folder must hold model.onnx and {_TOKENIZER}")
    return model, folder / _TOKENIZER


def _from_hub(name: str, progress: Progress) -> tuple[Path, Path]:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import huggingface_hub as hub
    from huggingface_hub.errors import RemoteEntryNotFoundError

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    cached = [hub.try_to_load_from_cache(name, file) for file in (_TOKENIZER, *_MODELS)]
    model = next((path for path in cached[1:] if isinstance(path, str)), None)
    if model and isinstance(cached[0], str):
        return Path(model), Path(cached[0])

    progress("Downloading the encoder", 0, 1)
    for file in _MODELS:
        try:
            # A download would retry a hub that is out of reach for minutes; this asks once.
            hub.get_hf_file_metadata(hub.hf_hub_url(name, file), timeout=_PROBE_SECONDS)
        except RemoteEntryNotFoundError:
            continue
        tokenizer, model = (
            hub.hf_hub_download(name, part, tqdm_class=_bar(progress))
            for part in (_TOKENIZER, file)
        )
        return Path(model), Path(tokenizer)
    raise FileNotFoundError("it has no ONNX model")


def _bar(progress: Progress) -> Any:
    """The hub's client reports through a tqdm class; this one passes the megabytes on."""
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**{**options, "file": io.StringIO()})

        def display(self, *arguments: object, **options: object) -> None:
            progress("Downloading the encoder, MB", self.n // 10**6, (self.total or 0) // 10**6)

    return Bar
