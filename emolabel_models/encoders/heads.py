"""Linear heads that read labels and feelings from an encoder's vectors."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from emolabel_models.encoders.encoder import Vectors


def softmax[Float: np.floating[Any]](logits: NDArray[Float]) -> NDArray[Float]:
    """Rows that sum to 1. SciPy has this too, but takes too long to import.

    Args:
        logits: The last axis is the one that is normalised.
    """
    powers: NDArray[Float] = np.exp(logits - logits.max(axis=-1, keepdims=True))
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers


@dataclass(frozen=True)
class Head:
    """A classifier over `concepts`, whose mean probabilities on its training texts are `shares`."""

    concepts: list[str]
    weights: Vectors
    bias: Vectors
    shares: Vectors

    def probabilities(self, vectors: Vectors) -> Vectors:
        return softmax(np.vecmat(vectors, self.weights) + self.bias)


@dataclass(frozen=True)
class Heads:
    """The heads of one encoder by name, the mean vector of GoEmotions' texts, and its fingerprint."""

    by_name: dict[str, Head]
    centre: Vectors
    fingerprint: Vectors

    def save(self, path: Path) -> None:
        arrays = {"centre": self.centre, "fingerprint": self.fingerprint, "names": np.array(list(self.by_name))}
        for name, head in self.by_name.items():
            arrays[f"{name}.concepts"] = np.array(head.concepts)
            arrays[f"{name}.weights"] = head.weights.astype(np.float16)
            arrays[f"{name}.bias"] = head.bias
            arrays[f"{name}.shares"] = head.shares
        np.savez_compressed(path, allow_pickle=False, **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            by_name = {
                name: Head(
                    arrays[f"{name}.concepts"].tolist(),
                    *(arrays[f"{name}.{part}"].astype(np.float32) for part in ("weights", "bias", "shares")),
                )
                for name in arrays["names"].tolist()
            }
            return cls(by_name, arrays["centre"], arrays["fingerprint"])
