"""Texts in, unit vectors out: the shipped encoder on onnxruntime, and any model of sentence-transformers."""

import hashlib
import os
import re
import sys
import threading
from abc import ABC, abstractmethod
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partialmethod
from pathlib import Path

import numpy as np
import tokenizers
from numpy.typing import NDArray

from emolabel_config.errors import EmoLabelError
from emolabel_models.encoders.cache import as_vectors, is_keeping, kept_vectors
from emolabel_models.encoders.plain_text import plain_text

Vectors = NDArray[np.float32]

GRAPH_FILE, TOKENIZER_FILE = "encoder.onnx", "tokenizer.json"
# About 100 MB at 384 dimensions.
REMEMBERED_TEXTS = 100_000
LONGEST_TEXT = 128
# A batch of this size stays in the processor's cache.
TOKENS_PER_BATCH = 512
MOST_THREADS = 8
_KEPT_AT_ONCE = 5_000
_PROBE = "The parcel came on Tuesday, and I was glad."
# Patterns of an ONNX file: the input of its one mean, and the tags of three nested fields.
_INPUT_OF_MEAN = re.compile(rb'\n.(\w+)\x12.\w+"\nReduceMean', re.DOTALL)
_NAME_IN_OUTPUT_IN_GRAPH = b"\x0a\x62\x3a"


def fetch(model: str, files: list[str]) -> str:
    """A public model's folder in Hugging Face's cache. Fetching it shows a progress bar.

    Args:
        model: Its name there.
        files: Patterns for those of its files that are needed.
    """
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import tqdm

    # A command's own bar takes over sys.stderr, and would print each step of this one on a new line.
    bar = type("Bar", (tqdm,), {"__init__": partialmethod(tqdm.__init__, file=sys.__stderr__)})
    return snapshot_download(model, allow_patterns=files, tqdm_class=bar)


class Encoder(ABC):
    """A sentence encoder that threads can share. Refitting a ranker does not encode again."""

    def __init__(self, width: int) -> None:
        self.width = width
        self._remembered: OrderedDict[bytes, bytes] = OrderedDict()
        self._room = REMEMBERED_TEXTS
        self._lock = threading.Lock()

    @abstractmethod
    def _embed(self, texts: list[str]) -> Vectors:
        """A vector of any length for each of one or more texts."""

    def encode(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each of the `texts`."""
        keys = [hashlib.blake2b(text.encode(), digest_size=16).digest() for text in texts]
        with self._lock:
            found = {key: self._remembered[key] for key in keys if key in self._remembered}
        new = {key: text for key, text in zip(keys, texts, strict=True) if key not in found}
        if new and is_keeping.get():
            kept = kept_vectors("vectors", self._identity, list(new.values()), self._unit_vectors, _KEPT_AT_ONCE)
            found.update(zip(new, kept, strict=True))
        elif new:
            found.update(zip(new, map(bytes, self._unit_vectors(list(new.values())).astype(np.float16)), strict=True))
        self._remember(found)
        return as_vectors([found[key] for key in keys], self.width)

    def _unit_vectors(self, texts: list[str]) -> Vectors:
        vectors = self._embed([plain_text(text) for text in texts])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
        return vectors

    @cached_property
    def _identity(self) -> str:
        """Changes with the weights, and with how a text is prepared for them."""
        return hashlib.blake2b(self._unit_vectors([f"{_PROBE} #SoGlad 😂"]).tobytes(), digest_size=8).hexdigest()

    def prepare(self, texts: Sequence[str]) -> None:
        """Encode texts that will be asked for, as long as they will still be remembered then."""
        if len(self._remembered) + len(texts) <= 0.9 * self._room:
            self.encode(texts)

    def mean(self, texts: Sequence[str]) -> Vectors:
        """The mean of one or more texts' vectors."""
        return np.asarray(self.encode(texts).mean(axis=0))

    def fingerprint(self) -> Vectors:
        """One sentence's vector, which tells these weights from any others."""
        return self.encode([_PROBE])[0, :]

    def has_fingerprint(self, fingerprint: Vectors) -> bool:
        """Whether these are the same weights, allowing for how processors round."""
        return len(fingerprint) == self.width and float(self.fingerprint() @ fingerprint) > 0.99

    def forget(self) -> None:
        """Empty the memory of texts."""
        with self._lock:
            self._remembered.clear()

    def _remember(self, vectors: dict[bytes, bytes]) -> None:
        with self._lock:
            # A large fit is followed by others on the same texts, and on the held-out rest.
            self._room = max(self._room, len(vectors) * 3 // 2)
            for key, vector in vectors.items():
                self._remembered[key] = vector
                self._remembered.move_to_end(key)
            while len(self._remembered) > self._room:
                self._remembered.popitem(last=False)


class OnnxEncoder(Encoder):
    """A fine-tuned MiniLM as int8 ONNX.

    Args:
        folder: It holds `encoder.onnx` and `tokenizer.json`.
        projection: The weights and bias of a linear map for its unit vectors.
    """

    def __init__(self, folder: Path, projection: tuple[Vectors, Vectors] | None = None) -> None:
        # Without this, loading onnxruntime makes a device id and reports its start to Microsoft.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        self._tokenize = _batch_tokenizer(folder / TOKENIZER_FILE)
        self._projection = projection
        options = onnxruntime.SessionOptions()
        # One batch on each core is faster than every core on one batch, and nothing spins.
        options.intra_op_num_threads = 1
        # The graph is fused already. The optimiser's SkipLayerNormalization would slow it by a third.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        onnxruntime.disable_telemetry_events()  # For a program that had loaded it already.
        graph = _with_token_states((folder / GRAPH_FILE).read_bytes())
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"], enable_fallback=False)
        self._session._model_bytes = None  # It keeps this copy only to fall back to another provider.
        super().__init__(width=self._session.get_outputs()[0].shape[1])

    def _embed(self, texts: list[str]) -> Vectors:
        tokens = [encoding.ids for encoding in self._tokenize(texts)]
        vectors = np.empty((len(texts), self.width), np.float32)

        def run(rows: list[int]) -> None:
            ids = np.array([tokens[row] for row in rows], np.int64)
            vectors[rows] = self._session.run(None, {"ids": ids})[1].mean(axis=1)

        batches = _equally_long(tokens)
        if len(batches) == 1:
            run(batches[0])
        else:
            with ThreadPoolExecutor(min(MOST_THREADS, os.process_cpu_count() or 1)) as pool:
                list(pool.map(run, batches))
        if self._projection is None:
            return vectors
        weights, bias = self._projection
        return np.asarray(np.vecmat(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), weights) + bias)


def _with_token_states(graph: bytes) -> bytes:
    """The graph, with what it averages over the tokens as a second output.

    onnxruntime adds up a lone text's tokens in another order than a batch's, so NumPy takes the mean, and a text has
    one vector to the last bit. Protocol buffers merge when joined, so the output is simply appended.
    """
    field = next(_INPUT_OF_MEAN.finditer(graph))[1]
    for tag in _NAME_IN_OUTPUT_IN_GRAPH:
        field = bytes([tag, len(field)]) + field
    return graph + field


def _batch_tokenizer(file: Path) -> Callable[[list[str]], list[tokenizers.Encoding]]:
    tokenizer = tokenizers.Tokenizer.from_file(str(file))
    if tokenizers.__version__.startswith("0."):  # As the encoders extra installs it.
        tokenizer.enable_truncation(LONGEST_TEXT)  # type: ignore[attr-defined]
        return tokenizer.encode_batch_fast  # type: ignore[attr-defined,no-any-return]
    tokenizer.truncation = tokenizers.Truncation(LONGEST_TEXT)
    return tokenizer.compile().encode_batch


def _equally_long(tokens: list[list[int]]) -> list[list[int]]:
    """Row numbers in batches that need no padding, so no text can affect another's vector."""
    by_length = defaultdict(list)
    for row, ids in enumerate(tokens):
        by_length[len(ids)].append(row)
    return [
        rows[start : start + TOKENS_PER_BATCH // length]
        for length, rows in by_length.items()
        for start in range(0, len(rows), TOKENS_PER_BATCH // length)
    ]


class SentenceTransformerEncoder(Encoder):
    """Any sentence-transformers model, through the `encoders` extra.

    Args:
        name_or_folder: A folder, or a name to download from the Hugging Face Hub.
    """

    def __init__(self, name_or_folder: str) -> None:
        # use_safetensors, below, covers the transformer but not the layers in subfolders.
        pickled = Path(name_or_folder).glob("*/pytorch_model.bin")
        if any(not path.with_name("model.safetensors").exists() for path in pickled):
            raise EmoLabelError(
                f"{name_or_folder} holds pickled weights (pytorch_model.bin), which can run code. "
                "Use a copy of the model in the safetensors format."
            )
        try:
            from sentence_transformers import SentenceTransformer
        except ImportError as error:
            raise EmoLabelError(
                f'The encoder "{name_or_folder}" needs sentence-transformers. '
                "Install it with: pip install sentence-transformers"
            ) from error
        try:
            self._model = SentenceTransformer(name_or_folder, model_kwargs={"use_safetensors": True})
        except Exception as error:  # The hub, transformers and torch each raise their own kinds.
            raise EmoLabelError(
                f'The encoder "{name_or_folder}" could not be loaded ({str(error).partition(chr(10))[0]}). '
                "Give the name of a sentence-transformers model with safetensors weights, or its folder."
            ) from error
        # Its tokenizer changes its own settings on each call, so threads must take turns.
        self._turn = threading.Lock()
        super().__init__(width=self._embed(["width"]).shape[1])

    def _embed(self, texts: list[str]) -> Vectors:
        with self._turn:
            return np.array(self._model.encode(texts, show_progress_bar=False), np.float32)
