"""Votes arranged for repeated passes: in order of item, and in blocks that fit the processor's cache."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_models.votes.cells import MISSING, Codes, Floats, totals
from emolabel_models.votes.votes import Votes

_BLOCK_CELLS = 60_000
_HABIT_PRIOR = 10
MAX_YES_NO_VOTES = 30_000_000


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

    @property
    def width(self) -> int:
        return int(self.items.stop - self.items.start)


@dataclass(frozen=True, eq=False)
class Ballots:
    """Single-label votes. An answer with several labels becomes a yes or no on each label, as its own item."""

    item: Codes
    annotator: Codes
    label: Codes
    vote: Codes
    """Where each ballot is among the votes that it was made from."""
    seed: Codes
    """For each item."""
    annotator_count: int
    label_count: int
    distances: Floats | None
    """None stands for 0 and 1."""

    @classmethod
    def of(cls, votes: Votes, counted: Codes | None = None) -> Ballots:
        """From all votes, or from the `counted` ones."""
        vote = np.arange(len(votes)) if counted is None else counted
        item, label, seed = votes.item[vote], votes.answer[vote], votes.seed
        label_count, distances = max(2, len(votes.answers.labels)), votes.answers.wheel_distances
        if votes.answers.multi_label:
            includes, width = votes.answers.membership.astype(np.intp), len(votes.answers.labels)
            if len(vote) * width > MAX_YES_NO_VOTES:
                raise EmoLabelError(
                    f"{len(vote):,} multi-label votes on {width} labels are past the limit of {MAX_YES_NO_VOTES:,} "
                    "votes times labels. Analyse the items in parts."
                )
            item, label = (item[:, None] * width + np.arange(width)).ravel(), includes[label].ravel()
            seed = np.where(seed[:, None] == MISSING, MISSING, includes[seed]).ravel()
            vote, label_count, distances = np.repeat(vote, width), 2, None
        order = np.argsort(item, kind="stable")
        vote = vote[order]
        return cls(
            *(item[order], votes.annotator[vote], label[order], vote, seed),
            *(len(votes.annotators), label_count, distances),
        )

    @cached_property
    def blocks(self) -> list[Block]:
        per_item = max(self.label_count, len(self.item) // len(self.seed))
        edges = [*range(0, len(self.seed), max(64, _BLOCK_CELLS // per_item)), len(self.seed)]
        return [self.block(first, last) for first, last in pairwise(edges)]

    def block(self, first: int, last: int) -> Block:
        votes, items = slice(*np.searchsorted(self.item, (first, last))), slice(first, last)
        item, seeds = self.item[votes] - first, np.flatnonzero(self.seed[items] != MISSING)
        return Block(votes, items, item, self.label[votes] * (last - first) + item, seeds)

    @property
    def is_lone_pair(self) -> bool:
        """With two people and no seeds, nothing says which of them is wrong where they differ."""
        return self.annotator_count == 2 and bool((self.seed == MISSING).all())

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

    def by_annotator(self, values: Floats | None = None) -> Floats:
        return totals(self.annotator, values, self.annotator_count)

    def by_vote(self, confidence: Floats, change: Floats) -> tuple[Floats, Floats]:
        """Back in the votes' order. Several labels are right together, and their changes add up."""
        together = np.ones(self.vote.max() + 1)
        np.multiply.at(together, self.vote, confidence.clip(0, 1))
        return together, totals(self.vote, change)

    def settle_seeds(self, block: Block, beliefs: Floats) -> None:
        """Put all of the belief about a seed on its label."""
        beliefs[:, block.seeds] = 0
        beliefs[self.seed[block.items][block.seeds], block.seeds] = 1


class Choices(NamedTuple):
    """Each label that an annotator has chosen. A vote's weight depends on these two alone."""

    of_vote: Codes
    annotator: Codes
    label: Codes
    uses: Floats
    habit: Floats
    """How readily this annotator chooses this label."""


def smoothed_habit(uses: Floats, votes: Floats, share: Floats) -> Floats:
    return (uses + _HABIT_PRIOR * share) / (votes + _HABIT_PRIOR)


def softmax(scores: Floats) -> Floats:
    """Over the first axis, in place."""
    scores -= scores.max(axis=0)
    np.exp(scores, out=scores)
    scores /= scores.sum(axis=0)
    return scores
