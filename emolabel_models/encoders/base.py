"""What every encoder is: texts in, unit vectors out, with a memory of recent texts."""

import hashlib
import threading
from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from emolabel_models.encoders.plain_text import plain_text

Vectors = NDArray[np.float32]

# About 100 MB at 384 dimensions.
REMEMBERED_TEXTS = 100_000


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
        """A unit vector for each text."""
        keys = [hashlib.blake2b(text.encode(), digest_size=16).digest() for text in texts]
        with self._lock:
            found = {key: self._remembered[key] for key in keys if key in self._remembered}
        new = {key: text for key, text in zip(keys, texts, strict=True) if key not in found}
        if new:
            vectors = self._embed([plain_text(text) for text in new.values()])
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
            found.update(zip(new, map(bytes, vectors.astype(np.float16)), strict=True))
        self._remember(found)
        halves = np.frombuffer(b"".join(found[key] for key in keys), np.float16)
        return halves.reshape(len(keys), self.width).astype(np.float32)

    def prepare(self, texts: Sequence[str]) -> None:
        """Encode texts that will be asked for, as long as they will still be remembered then."""
        if len(self._remembered) + len(texts) <= 0.9 * self._room:
            self.encode(texts)

    def mean(self, texts: Sequence[str]) -> Vectors:
        """The mean of one or more texts' vectors."""
        return np.asarray(self.encode(texts).mean(axis=0))

    def fingerprint(self) -> Vectors:
        """One sentence's vector, which tells these weights from any others."""
        return self.encode(["The parcel came on Tuesday, and I was glad."])[0, :]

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
