"""The adapter from the public multilingual model to the English encoder's vectors.

It is fitted on English alone. The public model puts a sentence and its translations close together, so the same map
serves its other languages.
"""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from transformers import AutoModel, AutoTokenizer

from emolabel_models.encoders.encoder import Encoder, OnnxEncoder
from emolabel_models.encoders.multilingual import ADAPTER_FILE, MULTILINGUAL, WITNESS, convert, download
from training.export import activation_ranges
from training.targets import ridge

PENALTY = 0.1


def fit_adapter(english_encoder: Encoder, english: Sequence[str], foreign: Sequence[str], folder: Path) -> None:
    """Write the adapter's file. The `foreign` texts only help to set the activations' scales."""
    model, tokenizer = AutoModel.from_pretrained(MULTILINGUAL), AutoTokenizer.from_pretrained(MULTILINGUAL)
    ranges = activation_ranges(model, tokenizer, [*english[::200], *foreign[::100]])
    adapter = {f"{name}.range": each for name, each in ranges.items() if not name.endswith(("key", "value"))}
    adapter[WITNESS] = model.state_dict()[WITNESS].numpy()
    with TemporaryDirectory() as scratch:
        convert(Path(download()), adapter, Path(scratch))
        vectors = OnnxEncoder(Path(scratch)).encode(english[::3])
    adapter["projection"], adapter["offset"] = ridge(vectors, english_encoder.encode(english[::3]), PENALTY)
    folder.mkdir(exist_ok=True)
    np.savez_compressed(folder / ADAPTER_FILE, allow_pickle=False, **adapter)
