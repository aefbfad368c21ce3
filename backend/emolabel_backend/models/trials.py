"""What a model has to learn from, and judging rankers on the part that none of them has learned."""

import hashlib
import math
import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from emolabel_config.schemes import Scheme
from emolabel_models.rankers import Examples, Misses, Ranker, emotion_misses

FEWEST_LABELS = 20
FEWEST_TO_COMPARE = 3
FEWEST_TO_HIDE = 25
_FEWEST_FOR_A_MARGIN = 60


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

    misses: Misses
    chance: float
    """The hit rate of a list that ignores the text."""
    squared_error: float

    @property
    def hit_rate(self) -> float:
        return 1 - self.misses.share

    def improves_on(self, other: Performance) -> bool:
        """Its shortlists miss less often, or as often while its scores are nearer the answers."""
        return (self.hit_rate, -self.squared_error) > (other.hit_rate, -other.squared_error)

    @property
    def is_at_chance(self) -> bool:
        """Whether enough labels show that. Among many, a lead of under one standard error is none."""
        count = len(self.misses.missed)
        noise = math.sqrt(self.chance * (1 - self.chance) * float(self.misses.weights @ self.misses.weights))
        margin = noise if count >= _FEWEST_FOR_A_MARGIN else 0
        return count >= FEWEST_TO_HIDE and self.chance < 1 and self.hit_rate - self.chance <= margin


def try_out(ranker: Ranker, examples: Examples, scheme: Scheme, length: int) -> Performance:
    """`scheme` has the labels in the examples' order, which a saved ranker need not share."""
    names = ranker.scheme.names
    levels = np.array([[answer.get(name, 0) if answer else 0 for name in names] for answer in examples.answers], float)
    errors = np.nansum((ranker.label_scores(examples.texts) - levels) ** 2, axis=1)
    chance = min(1, length / len(scheme.emotions))
    return Performance(emotion_misses(ranker, examples, length, scheme), chance, float(errors @ examples.weights))
