"""The checked form of what a ranker learns from."""

import hashlib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike, NDArray

from emolabel_config.answer import Answer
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

    Args:
        texts: A list or a column.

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
        """Check texts and their labels. Empty texts and those of weight 0 are dropped.

        Args:
            scheme: The labels that may occur.
            texts: A list or a column.
            labels: For each text a label, an `Answer` or its spelling, or None. A text with several labels becomes an
                example for each, and they share its weight.
            sample_weight: How much each text counts. By default, 1.

        >>> from emolabel_config.schemes import get_scheme
        >>> Examples.collect(get_scheme("ekman"), ["Eek!", "Hm."], ["fear|surprise", None]).weights.tolist()
        [0.5, 0.5, 1.0]
        """
        cleaned = clean_texts(texts)
        cells = [""] * len(cleaned) if labels is None else clean_texts(labels)
        weights = np.ones(len(cleaned)) if sample_weight is None else np.array(sample_weight, float)
        if not len(cleaned) == len(cells) == weights.size:
            raise EmoLabelError(f"Give one label and one weight for each of {len(cleaned)} texts.")
        if not np.all(np.isfinite(weights) & (weights >= 0)):
            raise EmoLabelError("Sample weights must be finite and not negative.")
        places = {cell: _places(cell, scheme) for cell in dict.fromkeys(cells)}
        targets = np.array([place for cell in cells for place in places[cell]], np.intp)
        counts = np.array([len(places[cell]) for cell in cells], np.intp)
        rows = np.arange(len(cells)).repeat(counts)
        kept = ((weights > 0) & np.array([bool(text) for text in cleaned], bool))[rows]
        return cls([cleaned[row] for row in rows[kept].tolist()], targets[kept], (weights / counts)[rows[kept]])

    def select(self, rows: Mask | Integers | slice) -> Self:
        """The examples at `rows`, which are positions or a mask."""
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
        """One of `count` folds for each example. Labels are dealt evenly, and copies of a text share a fold."""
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


def labels_in(cell: str, scheme: Scheme) -> list[str]:
    """The labels that an answer names. No emotion is the scheme's neutral label, and no label where it has none.

    Args:
        cell: An answer as a file spells it, or a blank.
        scheme: Its labels come back in their own spelling, and any others as they stand.
    """
    answer = Answer.parse(cell, scheme.names)
    if answer is None:
        return []
    if answer.is_neutral and not any(map(scheme.find, answer)):
        return [name for name in scheme.names if Answer(name).is_neutral][:1]
    return list(answer)


def _places(cell: str, scheme: Scheme) -> list[int]:
    labels = labels_in(cell, scheme)
    if outside := [label for label in labels if label not in scheme.names]:
        raise EmoLabelError(
            f'"{outside[0]}" is not one of the labels ({", ".join(scheme.names)}). '
            "Correct it, or use a scheme that has it."
        )
    return [scheme.names.index(label) for label in labels] or [UNLABELLED]
