"""Votes arranged for repeated passes: in order of item, and in blocks that fit the processor's cache."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_models.votes.answers import Answers
from emolabel_models.votes.cells import MISSING, Codes, Floats, Mask, totals
from emolabel_models.votes.votes import Votes

MAX_YES_NO_VOTES = 30_000_000
_BLOCK_CELLS = 60_000
_HABIT_PRIOR = 10
# A task stays single-label while at most this share of its votes, in this many combinations, have several labels.
STRAY_SHARE, _STRAY_ANSWERS = 0.02, 50


class Block(NamedTuple):
    """Whole items. Arrays over labels and items have the shape (labels, items)."""

    votes: slice
    items: slice
    item: Codes
    """Each vote's item, counted from the block's first."""
    cell: Codes
    """Each vote's place in a flattened array over labels and items."""
    seeds: Codes
    """The items that are seeds, counted from the block's first."""
    width: int


class Choices(NamedTuple):
    """Each label that an annotator has chosen. A vote's weight depends on these two alone."""

    of_vote: Codes
    annotator: Codes
    label: Codes
    uses: Floats
    habit: Floats
    """How readily this annotator chooses this label."""


@dataclass(frozen=True, eq=False)
class Ballots:
    """Single-label votes. In a multi-label task a vote becomes a yes or no on each label, each as its own item."""

    votes: Votes
    counted: Mask
    """Which of the votes have ballots."""
    vote: Codes
    """For each ballot, its place among the votes. `item`, `annotator` and `label` are alike."""
    item: Codes
    annotator: Codes
    label: Codes
    seed: Codes
    """For each item."""
    per_vote: int
    """How many ballots a vote makes."""
    label_count: int
    distances: Floats | None
    """None stands for 0 and 1."""

    @classmethod
    def of(cls, votes: Votes, counted: Mask) -> Self:
        """The ballots of those `votes` that are `counted`."""
        vote, answers = np.flatnonzero(counted), votes.answers
        item, label, seed = votes.item[vote], votes.answer[vote], votes.seed
        width = len(answers.labels)
        if len(answers.names) - width > _STRAY_ANSWERS or np.mean(votes.answer >= width) > STRAY_SHARE:
            if len(vote) * width > MAX_YES_NO_VOTES:
                raise EmoLabelError(
                    f"{len(vote):,} multi-label votes on {width} labels are past the limit of {MAX_YES_NO_VOTES:,} "
                    "votes times labels. Analyse the items in parts."
                )
            includes = answers.membership.astype(np.intp)
            item, label = (item[:, None] * width + np.arange(width)).ravel(), includes[label].ravel()
            seed = np.where(seed[:, None] == MISSING, MISSING, includes[seed]).ravel()
            vote, label_count, distances = np.repeat(vote, width), 2, None
        else:
            width, label_count, distances = 1, max(2, len(answers.names)), _distances(answers)
        order = np.argsort(item, kind="stable")
        vote = vote[order]
        return cls(
            votes, counted, vote, item[order], votes.annotator[vote], label[order], seed, width, label_count, distances
        )

    @cached_property
    def blocks(self) -> list[Block]:
        per_item = max(self.label_count, len(self.item) // len(self.seed))
        edges = [*range(0, len(self.seed), max(64, _BLOCK_CELLS // per_item)), len(self.seed)]
        blocks = []
        for first, last in pairwise(edges):
            votes, items = slice(*np.searchsorted(self.item, (first, last))), slice(first, last)
            item, seeds = self.item[votes] - first, np.flatnonzero(self.seed[items] != MISSING)
            blocks.append(Block(votes, items, item, self.label[votes] * (last - first) + item, seeds, last - first))
        return blocks

    @cached_property
    def shares(self) -> Floats:
        return (totals(self.label, size=self.label_count) + 1) / (len(self.label) + self.label_count)

    @cached_property
    def choices(self) -> Choices:
        of_vote, distinct = pd.factorize(self.annotator * self.label_count + self.label, sort=True)
        annotator, label = np.divmod(distinct, self.label_count)
        count = totals(of_vote)
        habit = smoothed_habit(count, totals(annotator, count)[annotator], self.shares[label])
        return Choices(of_vote, annotator, label, count, habit)

    def by_annotator(self, values: Floats | None = None, rows: Codes | slice = slice(None)) -> Floats:
        """Sum `values`, which belong to the ballots `rows`, or count those ballots."""
        return totals(self.annotator[rows], values, len(self.votes.annotators))


def _distances(answers: Answers) -> Floats | None:
    """A stray answer with several labels is one more label, as far from the others as its parts are on average."""
    if not answers.multi_label:
        return answers.wheel_distances
    between = 1 - np.eye(len(answers.labels)) if answers.wheel_distances is None else answers.wheel_distances
    parts = answers.membership / answers.membership.sum(axis=1, keepdims=True)
    distances: Floats = parts @ between @ parts.T
    np.fill_diagonal(distances, 0)
    return distances


def smoothed_habit(uses: Floats, votes: Floats, share: Floats) -> Floats:
    """The share of a person's `votes` that go to a label, held near everyone's `share` while they are few."""
    return (uses + _HABIT_PRIOR * share) / (votes + _HABIT_PRIOR)


def softmax(scores: Floats) -> Floats:
    """Turn `scores` into probabilities over the first axis, in place."""
    scores -= scores.max(axis=0)
    np.exp(scores, out=scores)
    scores /= scores.sum(axis=0)
    return scores
