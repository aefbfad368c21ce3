"""The shipped weights, as named bundles, each loaded once in a process.

A bundle is a folder under `shipped/` with an encoder and all that was fitted for it. A fitted ranker records which
one it stands on. New weights therefore get a new folder and become `NEWEST`, and a released folder never changes.
Beside it, NAME-multilingual holds the adapter that reads other languages into that encoder's space.
"""

import hashlib
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from emolabel_config.errors import EmoLabelError
from emolabel_models.encoders.encoder import Encoder, OnnxEncoder, SentenceTransformerEncoder, Vectors
from emolabel_models.encoders.heads import Heads
from emolabel_models.encoders.language import LanguageGuard
from emolabel_models.encoders.multilingual import MultilingualSource
from emolabel_models.encoders.ngrams import NgramHead

SHIPPED = Path(__file__).with_name("shipped")
NEWEST = "minilm-1"
HEADS_FILE = "heads.npz"
MULTILINGUAL_HEADS_FILE = "multilingual-heads.npz"
NGRAMS_FILE = "wording.npz"
GUARD_FILE = "language.npz"
TRAINING_TEXTS_FILE = "training-texts.npz"

_loading = threading.Lock()
# Few enough to keep the file small. About one other text in 250 is taken for a training text.
_DIGEST_BITS = 24


@dataclass(frozen=True, eq=False)
class TrainingTexts:
    """Recognises the texts that an encoder was trained on, without shipping them."""

    digests: NDArray[np.int64]

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        return cls(np.unique(_digests(texts)))

    def include(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        """Which texts are among them, spacing, case and punctuation aside.

        >>> TrainingTexts.of(["Well , hello !"]).include(["well, hello", "Goodbye"]).tolist()
        [True, False]
        """
        return np.isin(_digests(texts), self.digests)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, gaps=np.diff(self.digests, prepend=0).astype(np.uint32))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            return cls(np.cumsum(arrays["gaps"], dtype=np.int64))


@dataclass(frozen=True, eq=False)
class Model:
    """An encoder, with heads if any ship for it, and for the shipped one a guard and its multilingual twin."""

    encoder: Encoder
    heads: Heads | None = None
    guard: LanguageGuard | None = None
    ngrams: NgramHead | None = None
    training_texts: TrainingTexts | None = None
    multilingual: MultilingualSource | None = None


def newest_bundle() -> str:
    """The bundle that new rankers use, as its name and a digest of its files: `minilm-1@0123456789abcdef`."""
    return _reference(SHIPPED / NEWEST)


def load_model(encoder: str | None = None, bundle: str | None = None) -> Model:
    """An encoder with the weights that ship for it.

    Args:
        encoder: A sentence-transformers model's name or folder. By default, the bundle's own encoder.
        bundle: What `newest_bundle` gave when a ranker was fitted. By default, what it gives now.
    """
    with _loading:
        return _load(encoder, bundle or newest_bundle())


def word_vectors(words: list[str], bundle: str | None = None) -> Vectors:
    """A vector for any word, from a shipped encoder, less what all words have in common.

    Args:
        words: The words, in any language that the encoder reads.
        bundle: As for `load_model`.
    """
    encoder = load_model(bundle=bundle).encoder
    common = "the table said number person went often thing place after water week"
    return encoder.encode(words) - encoder.mean(common.split())


@cache
def _reference(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(path for path in folder.iterdir() if path.suffix in (".onnx", ".json", ".npz")):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return f"{folder.name}@{digest.hexdigest()[:16]}"


@cache
def _load(encoder: str | None, bundle: str) -> Model:
    name = bundle.partition("@")[0]
    # The name comes from a model's file, so it is looked for among the folders and never made into a path.
    folder = next((each for each in SHIPPED.iterdir() if each.name == name), None)
    if folder is None or _reference(folder) != bundle:
        raise EmoLabelError(
            f"This model was trained on the weights {bundle}, which this EmoLabel does not have. "
            "Install the latest EmoLabel, or train the model again."
        )
    if encoder:
        other, path = SentenceTransformerEncoder(encoder), folder / MULTILINGUAL_HEADS_FILE
        # Only rankers that 0.2.0 saved come here with the multilingual model, which its vectors identify.
        heads = Heads.load(path) if path.is_file() else None
        return Model(other, heads if heads and other.has_fingerprint(heads.fingerprint) else None)
    twin = folder.with_name(f"{name}-multilingual")
    return Model(
        OnnxEncoder(folder),
        Heads.load(folder / HEADS_FILE),
        LanguageGuard.load(folder / GUARD_FILE),
        NgramHead.load(folder / NGRAMS_FILE),
        TrainingTexts.load(folder / TRAINING_TEXTS_FILE),
        MultilingualSource(twin, _reference(twin)),
    )


def _digests(texts: Sequence[str]) -> NDArray[np.int64]:
    letters = (re.sub(r"\W", "", text.lower()) for text in texts)
    return np.array([crc32(text.encode()) % 2**_DIGEST_BITS for text in letters], np.int64)
