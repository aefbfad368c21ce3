"""A text's words and word pairs as sparse features, for what a sentence vector blurs."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from emolabel_models.encoders.encoder import Vectors
from emolabel_models.encoders.heads import softmax

MOST_FEATURES = 8000
STEM_LENGTH = 5
_TOKEN = re.compile(r"\w+|[^\w\s]")

type Features = Callable[[str], set[str]]


class NgramTable(NamedTuple):
    """The commonest features with their places, how rare each is from 0 to 1, and a sparse row for each text."""

    places: dict[str, int]
    rarity: Vectors
    rows: Vectors


def features_of(text: str) -> set[str]:
    """Words, their stems, signs, and pairs of neighbours.

    Args:
        text: Any text.

    >>> sorted(features_of("So worried"))
    ['so', 'so worried', 'worri-', 'worried']
    """
    tokens = _TOKEN.findall(text.casefold())
    stems = [token[:STEM_LENGTH] + "-" for token in tokens if len(token) >= STEM_LENGTH]
    return {*tokens, *stems, *map(" ".join, pairwise(tokens))}


def ngram_table(texts: Sequence[str], find: Features = features_of, most: int = MOST_FEATURES) -> NgramTable:
    """What weights for `ngram_logits` are fitted on.

    Args:
        texts: One for each row.
        find: What gives a text's features.
        most: How many features are kept.
    """
    from scipy.sparse import csr_array

    found = [find(text) for text in texts]
    counts = Counter(chain.from_iterable(found))
    least = min(nlargest(most, counts.values()), default=0)
    common = sorted(feature for feature, count in counts.items() if count >= least)
    chosen = sorted(common, key=counts.__getitem__, reverse=True)[:most]
    places = {feature: place for place, feature in enumerate(chosen)}
    rarity = 1 - np.log([counts[feature] for feature in chosen]) / np.log(len(texts) + 1)
    columns, values = zip(*(_row(features, places) for features in found), strict=True)
    lengths = [len(row) for row in columns]
    parts = np.repeat(values, lengths), np.concatenate(columns).astype(np.int32), np.cumsum([0, *lengths])
    rows = csr_array(parts, shape=(len(texts), len(places)), dtype=np.float32)
    return NgramTable(places, rarity.astype(np.float32), rows)


def ngram_logits(
    texts: Sequence[str], places: Mapping[str, int], weights: Vectors, find: Features = features_of
) -> Vectors:
    """Each text's row times the weights, without SciPy, which takes too long to import.

    Args:
        texts: One for each row.
        places: Each feature's row in `weights`.
        weights: A column for each label.
        find: What gives a text's features.
    """
    logits = np.zeros((len(texts), weights.shape[1]), np.float32)
    for row, text in enumerate(texts if places else ()):
        columns, value = _row(find(text), places)
        logits[row] = value * np.add.reduce(weights.take(columns, axis=0))
    return logits


def _row(features: set[str], places: Mapping[str, int]) -> tuple[list[int], float]:
    return sorted([places[feature] for feature in features if feature in places]), (len(features) + 1) ** -0.5


@dataclass(frozen=True)
class NgramHead:
    """A classifier from words to the concepts of the GoEmotions head. It errs on other texts than that does."""

    places: dict[str, int]
    weights: Vectors
    bias: Vectors

    def probabilities(self, texts: Sequence[str]) -> Vectors:
        return softmax(ngram_logits(texts, self.places, self.weights) + self.bias)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, features=list(self.places), weights=self.weights.astype(np.float16), bias=self.bias)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            places = {feature: place for place, feature in enumerate(arrays["features"].tolist())}
            return cls(places, arrays["weights"].astype(np.float32), arrays["bias"])
