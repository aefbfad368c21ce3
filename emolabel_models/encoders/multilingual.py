"""The encoder for texts that are not English. It is fetched on first need, and kept as an int8 graph.

A shipped adapter turns a public multilingual model into one that gives the English encoder's vectors, so that the
same heads, and the same trained ranker, serve every language.

- Can such texts be read now? `MultilingualSource.encoder`, which by default waits for the download.
- How does a server avoid waiting? `fetch_in_background`. What does it tell the manager? `language_notice`.
"""

import json
import os
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

import numpy as np
from filelock import FileLock

from emolabel_models.encoders.cache import cache_folder
from emolabel_models.encoders.encoder import (
    GRAPH_FILE,
    TOKENIZER_FILE,
    Encoder,
    OnnxEncoder,
    Vectors,
    fetch,
)
from emolabel_models.files import replacing

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_NAMES = (MULTILINGUAL, MULTILINGUAL.partition("/")[2])
FOLDER_VARIABLE = "EMOLABEL_ENCODER"
ADAPTER_FILE = "adapter.npz"
WEIGHTS_FILE = "model.safetensors"
# The adapter holds a copy of these few weights, which tells the model from any other.
WITNESS = "embeddings.LayerNorm.bias"
RETRY_SECONDS = 300


def fetch_in_background(wanted: bool = True) -> None:
    """Have this process never wait for the download. Texts that need it get no shortlist until it is there.

    Args:
        wanted: False goes back to waiting.
    """
    MultilingualSource.waits = not wanted


def language_notice() -> str | None:
    """Why texts in other languages get no shortlist at present. None if they get one, or if none has come."""
    return MultilingualSource.notice


class MultilingualSource:
    """Gets the encoder once, from the cache, a user's folder or Hugging Face.

    Args:
        bundle: The shipped folder that holds the adapter.
        reference: Its name and digest.
    """

    waits: ClassVar[bool] = True
    notice: ClassVar[str | None] = None

    def __init__(self, bundle: Path, reference: str) -> None:
        self._reference = reference
        self._adapter = bundle / ADAPTER_FILE
        self._encoder: Encoder | None = None
        self._failed_at: dict[str | None, float] = {}
        self._busy = threading.Lock()

    def is_in(self, encoder: str) -> bool:
        """Whether `encoder` is this model's name, or a folder with its weights."""
        from safetensors import SafetensorError, safe_open

        try:
            with safe_open(Path(encoder, WEIGHTS_FILE), "numpy") as weights, np.load(self._adapter) as adapter:
                return np.array_equal(weights.get_tensor(WITNESS), adapter[WITNESS])
        except OSError, SafetensorError, TypeError:
            return encoder in _NAMES

    def encoder(self, folder: str | None = None) -> Encoder | None:
        """The encoder, or None for the reason that `language_notice` gives.

        Args:
            folder: A copy of the public model, to use in place of a download.
        """
        if not (folder and Path(folder).is_dir()):  # A saved ranker may have come from another machine.
            folder = None if os.environ.get(FOLDER_VARIABLE) in _NAMES else os.environ.get(FOLDER_VARIABLE)
        if self._encoder or time.monotonic() < self._failed_at.get(folder, -np.inf) + RETRY_SECONDS:
            return self._encoder
        if self.waits or (self._kept / GRAPH_FILE).is_file():
            self._get(folder)
        elif not self._busy.locked():
            MultilingualSource.notice = (
                "The model for other languages is being fetched (480 MB, once). "
                "Until it is ready, texts that are not English show the full list of labels."
            )
            threading.Thread(target=self._get, args=[folder], daemon=True).start()
        return self._encoder

    @property
    def _kept(self) -> Path:
        return cache_folder() / self._reference

    def _get(self, folder: str | None) -> None:
        with self._busy, np.load(self._adapter) as adapter:
            try:
                if not (self._kept / GRAPH_FILE).is_file():
                    self._build(folder, adapter)
                self._encoder = self._encoder or OnnxEncoder(self._kept, (adapter["projection"], adapter["offset"]))
                MultilingualSource.notice = None
            except Exception as error:  # The hub, safetensors and onnxruntime each raise their own kinds.
                self._failed_at[folder] = time.monotonic()
                MultilingualSource.notice = (
                    f"Texts that are not English get no shortlist, since {MULTILINGUAL} could not be "
                    f"{f'read from {folder}' if folder else 'fetched from Hugging Face'} and kept in {self._kept} "
                    f"({str(error).partition('\n')[0].partition('. ')[0]}). "
                    f"Check the connection, or name a folder with that model in {FOLDER_VARIABLE}."
                )

    def _build(self, folder: str | None, adapter: Mapping[str, Vectors]) -> None:
        self._kept.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(self._kept / "lock"):
            if not (self._kept / GRAPH_FILE).is_file():  # Or another process was first.
                folder = folder or download()
                if not self.is_in(folder):
                    raise ValueError(f"it has no {WEIGHTS_FILE} with that model's weights")
                convert(Path(folder), adapter, self._kept)


def download() -> str:
    """The public model's folder, fetched if need be."""
    return fetch(MULTILINGUAL, [TOKENIZER_FILE, WEIGHTS_FILE])


def convert(public: Path, adapter: Mapping[str, Vectors], folder: Path) -> None:
    """Write the files that `OnnxEncoder` opens.

    Args:
        public: The public model's folder.
        adapter: It has each linear layer's range of inputs, as NAME.range.
        folder: Where to write. The graph comes last, and whole or not at all.
    """
    from safetensors.numpy import load_file

    from emolabel_models.encoders.onnx_graph import build_graph

    tokenizer = json.loads((public / TOKENIZER_FILE).read_bytes()) | {"padding": None}
    (folder / TOKENIZER_FILE).write_text(json.dumps(tokenizer), "utf-8")
    ranges = {key.removesuffix(".range"): adapter[key] for key in adapter if key.endswith(".range")}
    with replacing(folder / GRAPH_FILE) as draft:
        draft.write_bytes(build_graph(load_file(public / WEIGHTS_FILE), ranges))
