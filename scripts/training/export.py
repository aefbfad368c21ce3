"""A trained network as the files that EmoLabel runs."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from emolabel_models.encoders.encoder import LONGEST_TEXT, Vectors
from emolabel_models.encoders.onnx_graph import build_graph
from emolabel_models.encoders.plain_text import plain_text


def export(student: Path, texts: Sequence[str], folder: Path) -> None:
    """Write ``encoder.onnx`` and ``tokenizer.json``; ``texts`` set the activations' scales."""
    model = AutoModel.from_pretrained(student).requires_grad_(False)
    tokenizer = AutoTokenizer.from_pretrained(student)
    weights = {name: weight.numpy() for name, weight in model.state_dict().items()}
    (folder / "encoder.onnx").write_bytes(build_graph(weights, activation_ranges(model, tokenizer, texts)))
    tokenizer.backend_tokenizer.no_padding()
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"), pretty=False)


def activation_ranges(
    model: torch.nn.Module, tokenizer: Callable[..., Any], texts: Sequence[str]
) -> dict[str, Vectors]:
    """The lowest and highest input that each channel of each linear layer meets."""
    tokens = tokenizer(list(map(plain_text, texts)), truncation=True, max_length=LONGEST_TEXT)["input_ids"]
    ranges: dict[str, Vectors] = {}

    def record(name: str, linear: torch.nn.Module, inputs: tuple[torch.Tensor]) -> None:
        values = inputs[0].flatten(end_dim=-2).cpu().numpy()
        low, high = ranges.get(name, (0, 0))
        ranges[name] = np.stack([np.minimum(low, values.min(axis=0)), np.maximum(high, values.max(axis=0))])

    for name, module in model.named_modules():
        if isinstance(module, torch.nn.Linear):
            module.register_forward_pre_hook(partial(record, name))
    with torch.no_grad():
        for length in {len(ids) for ids in tokens}:
            model(input_ids=torch.tensor([ids for ids in tokens if len(ids) == length], device=model.device))
    return ranges
