"""Any sentence-transformers model as an encoder, through the ``encoders`` extra."""

import threading
from pathlib import Path

import numpy as np

from emolabel_config.errors import EmoLabelError
from emolabel_models.encoders.base import Encoder, Vectors


class SentenceTransformerEncoder(Encoder):
    """A model in a folder, or one that is downloaded from the Hugging Face Hub by its name."""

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
