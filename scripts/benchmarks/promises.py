"""Simulated corpora on which the promises of `label` and `shares` are checked, since all their labels are known."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from emolabel_models.budget.corpus import Sample
from emolabel_models.budget.error_control import accept
from emolabel_models.budget.prediction_powered import estimate_share
from emolabel_models.encoders.heads import softmax
from emolabel_models.votes.cells import Floats, Mask, totals


@dataclass(frozen=True)
class World:
    shares: tuple[float, ...] = (0.5, 0.25, 0.15, 0.08, 0.02)
    clarity: float = 3
    """How many standard deviations the right label stands out by."""
    boldness: float = 1
    """Above 1 the model is too sure of itself."""
    slips: float = 0
    """How often people give a label at random, which the model does not know of."""
    disguised: float = 0
    """The share of the fourth label's texts that look just like the first's, which it does not know either."""
    texts: int = 10_000

    def draw(self, random: np.random.Generator) -> tuple[Floats, Mask]:
        """By text and label, the model's chances and what people would say."""
        marks = np.eye(len(self.shares), dtype=bool)
        truth = random.choice(len(marks), self.texts, p=self.shares)
        looks = np.where((truth == 3) & (random.random(self.texts) < self.disguised), 0, truth)
        logits = self.clarity * random.normal(self.clarity * marks[looks]) + np.log(self.shares)
        said = np.where(random.random(self.texts) < self.slips, random.permutation(truth), truth)
        return softmax(self.boldness * logits), marks[said]


WORLDS = {
    "A good model": World(),
    "A weak model": World(clarity=1.8),
    "A weak model, too sure of itself": World(clarity=1.8, boldness=3),
    "People slip, for an error just over the limit": World(clarity=5, slips=0.08),
    "Half of a rare label looks like a common one": World(clarity=4, disguised=0.5),
}


def label_trials(world: World, sampled: int, trials: int, max_error: float = 0.05) -> pd.DataFrame:
    """For each of many samples, what became of the other texts: the share `labelled`, its `error`, and the `worst`
    error or share of missed texts among the labels that the sample has enough of."""
    random = np.random.default_rng(1)
    chances, truth = world.draw(random)
    given, nobody = chances == chances.max(axis=1, keepdims=True), Sample(np.zeros(0, np.intp), truth[:0])
    rows = []
    for _ in range(trials):
        places = random.choice(world.texts, sampled, replace=False)
        accepted = accept(chances, given, Sample(places, truth[places]), nobody, max_error).texts
        accepted[places] = False
        said, right = given[accepted], truth[accepted]
        wrongly = (said & ~right).sum(axis=0) / said.sum(axis=0).clip(min=1)
        missed = ((right & ~said).sum(axis=0) / truth.sum(axis=0))[truth[places].sum(axis=0) >= 1 / max_error]
        error = (said != right).any(axis=1).sum() / max(len(said), 1)
        rows.append((len(said) / (world.texts - sampled), error, max(*wrongly, *missed)))
    return pd.DataFrame(rows, columns=["labelled", "error", "worst"])


def wilson_width(share: Floats, count: Floats) -> Floats:
    return np.asarray(2 * 1.96 * np.sqrt(count * share * (1 - share) + 1.96**2 / 4) / (count + 1.96**2))


def share_trials(world: World, sampled: int, trials: int, groups: tuple[float, ...] = (1,)) -> pd.DataFrame:
    """For each of many samples, labels and groups: whether the interval `covers`, and its `width` beside Wilson's."""
    random = np.random.default_rng(2)
    chances, truth = world.draw(random)
    # Groups differ in their shares.
    order = np.argsort(random.normal(truth.argmax(axis=1) / 4))
    group = np.searchsorted(np.cumsum(groups) * world.texts, np.argsort(order), side="right")

    def rows() -> Iterator[tuple[object, ...]]:
        for _ in range(trials):
            places = random.choice(world.texts, sampled, replace=False)
            count = totals(group[places], size=len(groups)).clip(min=1)
            for label, (guess, marks) in enumerate(zip(chances.T, truth.T, strict=True)):
                _, low, high = estimate_share(guess, group, places, marks[places])
                true, alone = (
                    totals(group, marks) / totals(group),
                    totals(group[places], marks[places], len(groups)) / count,
                )
                found = (low <= true + 1e-12) & (true <= high + 1e-12), high - low, wilson_width(alone, count)
                yield from zip([label] * len(groups), range(len(groups)), *found, strict=True)

    return pd.DataFrame(rows(), columns=["label", "group", "covers", "width", "wilson"])
