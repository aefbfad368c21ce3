"""Simulated crowds, for which the true labels are known."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from emolabel_config.schemes import BUILT_IN_LABELS
from emolabel_models.votes.levels import LevelKind, level_column


class Sample(NamedTuple):
    votes: pd.DataFrame
    truth: pd.Series
    accuracy: pd.Series
    """Each annotator's, before biases and unclear items."""


@dataclass(frozen=True)
class Crowd:
    items: int = 1500
    annotators: int = 40
    labels: int = 4
    votes_per_item: int = 5
    accuracy: tuple[float, float] = (0.4, 0.9)
    skew: float = 0
    """Each label is exp(-skew) times as common as the one before."""
    bias: float = 0
    """How far each annotator's accuracy differs by label, with errors that have favourite targets."""
    spammers: float = 0
    unclear: float = 0
    """The share of items that up to half of all readers take for one other label."""
    unevenness: float = 0
    """Zipf's exponent for the annotators' workloads."""

    family: int = 1
    """Labels come in families of this many, such as a petal's intensities, and most errors stay in the family."""

    def sample(self, seed: int) -> Sample:
        random = np.random.default_rng(seed)
        shares = np.exp(-self.skew * np.arange(self.labels))
        truth = random.choice(self.labels, self.items, p=shares / shares.sum())
        item = np.repeat(np.arange(self.items), self.votes_per_item)
        person = self.assignments(random).ravel()
        accuracy = random.uniform(*self.accuracy, self.annotators)
        accuracy[random.random(self.annotators) < self.spammers] = 1 / self.labels

        lure = (truth + random.integers(1, self.labels, self.items)) % self.labels
        pull = random.uniform(0.2, 0.5, self.items) * (random.random(self.items) < self.unclear)
        read_as = np.where(random.random(len(item)) < pull[item], lure[item], truth[item])
        thresholds = self._confusions(random, accuracy).cumsum(axis=2)
        draw = random.random(len(item))
        label = sum(draw > thresholds[person, read_as, place] for place in range(self.labels - 1))

        emotions = BUILT_IN_LABELS["ekman"]
        names = _names("class ", self.labels) if self.labels != len(emotions) else np.array(emotions, dtype=object)
        items, people = _names("item", self.items), _names("person", self.annotators)
        votes = pd.DataFrame({"item": items[item], "annotator": people[person], "label": names[label]}, dtype=str)
        return Sample(votes, pd.Series(names[truth], items), pd.Series(accuracy, people))

    def assignments(self, random: np.random.Generator) -> NDArray[np.intp]:
        """Different people for each item, drawn a thousand items at a time to bound memory."""
        keenness = -self.unevenness * np.log(np.arange(1, self.annotators + 1))
        batches = []
        for start in range(0, self.items, 1000):
            queue = -keenness - random.gumbel(size=(min(1000, self.items - start), self.annotators))
            batches.append(np.argpartition(queue, self.votes_per_item - 1)[:, : self.votes_per_item].copy())
        return np.concatenate(batches)

    def _confusions(self, random: np.random.Generator, accuracy: NDArray[np.float64]) -> NDArray[np.float64]:
        shape, right = (self.annotators, self.labels), np.eye(self.labels)
        errors = random.dirichlet(np.full(self.labels, 0.3), shape) + 1e-6 if self.bias else np.ones((*shape, 1))
        families = np.arange(self.labels) // self.family
        errors = errors * (1 - right) * np.where(families[:, None] == families, 2 * self.labels, 1) ** (self.family > 1)
        hits = (accuracy[:, None] + self.bias * random.uniform(-0.45, 0.45, shape)).clip(0.02, 1)[:, :, None]
        confusions: NDArray[np.float64] = hits * right + (1 - hits) * errors / errors.sum(axis=2, keepdims=True)
        return confusions


@dataclass(frozen=True)
class Panel:
    """Raters who give six emotions a level from 0 to 3, each with an offset and a noise of their own."""

    items: int = 300
    annotators: int = 6
    votes_per_item: int = 4
    kind: LevelKind = "intensities"

    def sample(self, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The votes, and each item's true levels."""
        random, names = np.random.default_rng(seed), BUILT_IN_LABELS["ekman"][:6]
        truth = random.choice(4, (self.items, len(names)), p=[0.7, 0.14, 0.1, 0.06])
        item = np.repeat(np.arange(self.items), self.votes_per_item)
        person = Crowd(self.items, self.annotators, votes_per_item=self.votes_per_item).assignments(random).ravel()
        offset, noise = random.normal(0, 0.2, self.annotators), random.uniform(0.3, 0.8, self.annotators)
        seen = random.normal(truth[item] + offset[person, None], noise[person, None]).round().clip(0, 3).astype(int)
        items, people = pd.Index(_names("item", self.items), name="item"), _names("person", self.annotators)
        levels = {level_column(self.kind, name): column for name, column in zip(names, seen.T, strict=True)}
        votes = pd.DataFrame({"item": items[item], "annotator": people[person], **levels})
        return votes, pd.DataFrame(truth, items, names)


def _names(prefix: str, count: int) -> NDArray[np.object_]:
    return np.array([f"{prefix}{number}" for number in range(count)], dtype=object)


CROWDS = {
    "ordinary": Crowd(labels=7, votes_per_item=3),
    "equally weak": Crowd(labels=2, accuracy=(0.6, 0.65)),
    "binary and skewed": Crowd(labels=2, skew=2.5, votes_per_item=3, accuracy=(0.7, 0.95), bias=0.3),
    "steady biases": Crowd(annotators=12, bias=1),
    "biases and unclear items": Crowd(labels=3, skew=0.5, bias=0.7, unclear=0.3),
    "two votes an item": Crowd(votes_per_item=2, labels=5),
    "thirty votes an item": Crowd(items=400, votes_per_item=30, labels=3, accuracy=(0.3, 0.6), bias=0.4),
    "long tail of annotators": Crowd(annotators=900, unevenness=1, bias=0.4),
    "40% spammers": Crowd(spammers=0.4, accuracy=(0.7, 0.9)),
    "near misses": Crowd(items=600, annotators=5, labels=24, accuracy=(0.5, 0.55), family=3),
    "twenty labels": Crowd(labels=20, skew=0.15, votes_per_item=4, unclear=0.2),
}
