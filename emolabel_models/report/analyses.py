"""All that the report draws on, computed once."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from emolabel_models.agreement.counts import Counts
from emolabel_models.agreement.measuring import Agreement, measure_agreement
from emolabel_models.confidence.consensus import Consensus, find_consensus
from emolabel_models.effects.measuring import Effects, measure_effects
from emolabel_models.votes.votes import Votes


@dataclass(frozen=True, eq=False)
class Analyses:
    votes: Votes
    agreement: Agreement
    consensus: Consensus
    effects: Effects

    @classmethod
    def of(cls, votes: Votes) -> Analyses:
        return cls(votes, measure_agreement(votes), find_consensus(votes), measure_effects(votes))

    @cached_property
    def coincidences(self) -> pd.DataFrame:
        """How often two annotators gave each two answers to one item. The most used answers come first."""
        names = self.votes.answers.names
        matrix = Counts.of(self.votes.item, self.votes.answer, len(names)).coincidences()
        order = np.argsort(-matrix.sum(axis=1), kind="stable")[: np.count_nonzero(matrix.sum(axis=1))]
        return pd.DataFrame(matrix, index=list(names), columns=list(names)).iloc[order, order]

    @cached_property
    def label_votes(self) -> dict[str, int]:
        """How many votes include each label that was used."""
        table = self.agreement.by_emotion
        return dict(zip(table["emotion"], table["votes"], strict=True))

    @property
    def has_suggestions(self) -> bool:
        return len(self.votes.setups[1]) > 1 or not self.effects.positions.empty


def with_pseudonyms(votes: Votes) -> Votes:
    """Number the annotators in an order that says nothing of their names, and is the same each time."""
    secret = hashlib.sha256(votes.answer.tobytes() + "\n".join(votes.annotators).encode()).digest()
    numbers = np.random.default_rng(list(secret)).permutation(len(votes.annotators)) + 1
    width = len(str(len(numbers)))
    # The reader's notes can name people, as a wide table's columns do.
    tally = votes.tally._replace(notes=())
    return replace(votes, annotators=[f"Annotator {number:0{width}}" for number in numbers], tally=tally)
