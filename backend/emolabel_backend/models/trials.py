"""What a model has to learn from, and judging rankers on the part that none of them has learned."""

import hashlib
import math
import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from emolabel_models.rankers import Examples, Ranker, best_first

FEWEST_LABELS = 20
FEWEST_TO_COMPARE = 3
FEWEST_TO_HIDE = 25
_FEWEST_FOR_A_MARGIN = 60
_SMALLEST_SCORE = 1e-6


def held_out(texts: list[str]) -> NDArray[np.bool_]:
    """A quarter of a few texts, 400 of 10,000.

    The share only shrinks as texts are added, so a text held out now was held out from every earlier model.
    """
    share = min(0.25, 4 / math.sqrt(len(texts) or 1))
    digests = (hashlib.blake2b(text.encode(), digest_size=4).digest() for text in texts)
    return np.array([int.from_bytes(digest) < share * 2**32 for digest in digests], np.bool_)


def label_digest(text: str, target: int) -> int:
    return zlib.crc32(text.encode(), target)


def label_digests(examples: Examples) -> set[int]:
    """One number for each label, to tell how many have changed."""
    return set(map(label_digest, examples.texts, examples.targets.tolist(), strict=True))


@dataclass(frozen=True)
class Labels:
    """What a group has to learn from."""

    consensus: Examples
    seeds: Examples
    """Never learned from: a shortlist that knew the seeds would reward always taking the first label."""
    given: Examples
    """A study's `train:` file."""

    def split(self) -> tuple[Examples, Examples]:
        """Those to learn from and those held out. Given labels are held out only until there are others."""
        aside = held_out(self.consensus.texts)
        testing = self.consensus.select(aside) + self.seeds
        given_aside = held_out(self.given.texts) & (len(self.consensus) < FEWEST_LABELS)
        testing = testing + self.given.select(given_aside)
        training = self.consensus.select(~aside) + self.given.select(~given_aside)
        tested = set(testing.texts)
        return training.select(np.array([text not in tested for text in training.texts], np.bool_)), testing


@dataclass(frozen=True)
class Performance:
    """One ranker on the held-out labels, each weighted by its confidence."""

    hits: NDArray[np.bool_]
    weights: NDArray[np.floating]
    log_loss: float

    @property
    def hit_rate(self) -> float:
        return float(np.average(self.hits, weights=self.weights))

    def improves_on(self, other: Performance) -> bool:
        """Its shortlists miss no more often, and its scores are nearer the truth."""
        return self.hit_rate >= other.hit_rate and self.log_loss < other.log_loss

    def is_no_better_than(self, frequencies: Performance) -> bool:
        """Whether enough labels show that. Among many, a lead of under one standard error is none."""
        count = len(self.hits)
        noise = float(np.std(self.hits.astype(int) - frequencies.hits)) / math.sqrt(count)
        margin = noise if count >= _FEWEST_FOR_A_MARGIN else 0
        return count >= FEWEST_TO_HIDE and self.hit_rate - frequencies.hit_rate <= margin


def try_out(ranker: Ranker, examples: Examples, names: tuple[str, ...], length: int) -> Performance:
    """`names` are the labels in the examples' order, which a saved ranker need not share."""
    scores = ranker.label_scores(examples.texts)[:, [ranker.scheme.names.index(name) for name in names]]
    hits = (best_first(scores)[:, :length] == examples.targets[:, None]).any(axis=1)
    # An answer with several labels is an example for each, and any one of them is a hit.
    _, text = np.unique(examples.digests(), return_inverse=True)
    hits = (np.bincount(text, hits) > 0)[text]
    losses = -np.log(np.maximum(scores[np.arange(len(examples)), examples.targets], _SMALLEST_SCORE))
    return Performance(hits, examples.weights, float(np.average(losses, weights=examples.weights)))
