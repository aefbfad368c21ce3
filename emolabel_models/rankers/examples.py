"""The checked form of what a ranker learns from."""

import hashlib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike, NDArray

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import Scheme

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

UNLABELLED = -1
# Rankers read this many characters of a text, so that one huge text cannot stall a batch.
MAX_CHARACTERS = 5_000


def clean_texts(texts: Iterable[object]) -> list[str]:
    """Texts as rankers read them: stripped, cut to length, accents joined to their letters, and empty where missing.

    >>> clean_texts([" Hi ", None, float("nan"), 42])
    ['Hi', '', '', '42']
    """
    if isinstance(texts, str) or getattr(texts, "ndim", 1) != 1:
        raise EmoLabelError("Give a ranker a list or a single column of texts.")
    return [_clean_text(text) for text in texts]


def _clean_text(text: object) -> str:
    if not isinstance(text, str):
        return "" if text is None or str(text) in {"nan", "<NA>"} else str(text)
    # JSON can carry half of an emoji, which tokenizers refuse.
    return unicodedata.normalize("NFC", text.strip()[:MAX_CHARACTERS]).encode(errors="replace").decode()


@dataclass(frozen=True)
class Examples:
    """Texts, each with its label's place in the scheme (or `UNLABELLED`) and a weight."""

    texts: list[str]
    targets: Integers
    weights: Floats

    @classmethod
    def collect(
        cls,
        scheme: Scheme,
        texts: Iterable[object],
        labels: Iterable[object] | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Check the arguments of `fit`. Empty texts and those of weight 0 are dropped."""
        cleaned = clean_texts(texts)
        wordings = [""] * len(cleaned) if labels is None else clean_texts(labels)
        weights = np.ones(len(cleaned)) if sample_weight is None else np.array(sample_weight, float)
        if not len(cleaned) == len(wordings) == weights.size:
            raise EmoLabelError(f"Give one label and one weight for each of {len(cleaned)} texts.")
        if not np.all(np.isfinite(weights) & (weights >= 0)):
            raise EmoLabelError("Sample weights must be finite and not negative.")
        places = {wording: _place(scheme, wording) for wording in dict.fromkeys(wordings)}
        examples = cls(cleaned, np.array([places[each] for each in wordings], np.intp), weights)
        return examples.select((weights > 0) & np.array([bool(text) for text in cleaned], bool))

    def select(self, rows: Mask | Integers | slice) -> Self:
        """The examples at the given positions, or where a mask is true."""
        texts = [self.texts[row] for row in np.arange(len(self))[rows]]
        return type(self)(texts, self.targets[rows], self.weights[rows])

    def labelled(self) -> Self:
        """Only the examples that have a label."""
        return self.select(self.targets != UNLABELLED)

    def digests(self) -> NDArray[np.uint64]:
        """A number for each text that is the same in every run, and for every copy of the text."""
        hashes = (hashlib.blake2b(text.encode(), digest_size=8).digest() for text in self.texts)
        return np.frombuffer(b"".join(hashes), "<u8")

    def folds(self, count: int) -> Integers:
        """A fold for each example. Labels are dealt evenly, and all votes on one text share a fold."""
        _, first, copies = np.unique(self.digests(), return_index=True, return_inverse=True)
        folds: Integers = self.targets[first].argsort(kind="stable").argsort() % count
        return folds[copies]

    def in_order(self) -> Self:
        """The examples in an order that does not depend on the one they came in."""
        return self.select(np.lexsort((self.weights, self.targets, self.digests())))

    def distinct_texts(self) -> list[str]:
        """Each text once, ordered by a hash, so that the first few are a fair sample whatever order they came in."""
        return sorted(set(self.texts), key=lambda text: (crc32(text.encode()), text))

    def shuffled(self) -> Self:
        """The examples in a random order that is the same in every run."""
        return self.select(np.random.default_rng(0).permutation(len(self)))

    def __add__(self, other: Self) -> Self:
        targets, weights = np.append(self.targets, other.targets), np.append(self.weights, other.weights)
        return type(self)(self.texts + other.texts, targets, weights)

    def __len__(self) -> int:
        return len(self.texts)


def _place(scheme: Scheme, wording: str) -> int:
    if not wording:
        return UNLABELLED
    name = scheme.find(wording)
    if name is None:
        raise EmoLabelError(
            f'"{wording}" is not one of the labels ({", ".join(scheme.names)}). '
            "Correct it, or use a scheme that has it."
        )
    return scheme.names.index(name)
