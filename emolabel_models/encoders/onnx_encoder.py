"""The shipped encoder: a fine-tuned MiniLM as int8 ONNX."""

import os
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import tokenizers

from emolabel_models.encoders.base import Encoder, Vectors

LONGEST_TEXT = 128
# A batch of this size stays in the processor's cache.
TOKENS_PER_BATCH = 512
MOST_THREADS = 8


class OnnxEncoder(Encoder):
    """Runs ``encoder.onnx`` with ``tokenizer.json`` from a folder."""

    def __init__(self, folder: Path) -> None:
        # Without this, loading onnxruntime makes a device id and reports its start to Microsoft.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        self._tokenize = _batch_tokenizer(folder / "tokenizer.json")
        options = onnxruntime.SessionOptions()
        # One batch on each core is faster than every core on one batch, and nothing spins.
        options.intra_op_num_threads = 1
        # The graph is fused already. The optimiser's SkipLayerNormalization would slow it by a third.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        onnxruntime.disable_telemetry_events()  # For a program that had loaded it already.
        self._session = onnxruntime.InferenceSession(
            str(folder / "encoder.onnx"), options, providers=["CPUExecutionProvider"]
        )
        super().__init__(width=self._session.get_outputs()[0].shape[1])

    def _embed(self, texts: list[str]) -> Vectors:
        tokens = [encoding.ids for encoding in self._tokenize(texts)]
        vectors = np.empty((len(texts), self.width), np.float32)

        def run(rows: list[int]) -> None:
            ids = np.array([tokens[row] for row in rows], np.int64)
            vectors[rows] = self._session.run(None, {"ids": ids})[0]

        batches = _equally_long(tokens)
        if len(batches) == 1:
            run(batches[0])
        else:
            with ThreadPoolExecutor(min(MOST_THREADS, os.process_cpu_count() or 1)) as pool:
                list(pool.map(run, batches))
        return vectors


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
