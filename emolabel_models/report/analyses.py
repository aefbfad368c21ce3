"""All that the report draws on, computed once and cut to a size that can be read."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from emolabel_models.agreement.counts import Counts
from emolabel_models.agreement.summary import Agreement
from emolabel_models.confidence.consensus import Consensus
from emolabel_models.effects.summary import Effects
from emolabel_models.effects.time_saved import active_seconds
from emolabel_models.setups import NO_SHORTLIST
from emolabel_models.votes.cells import MISSING
from emolabel_models.votes.votes import Votes

MOST_ROWS, FEWEST_SHARED = 40, 5
_MOST_CONFUSED_LABELS, _MOST_DISPUTED, _MOST_IN_PAIR_GRID = 12, 15, 12


@dataclass(frozen=True, eq=False)
class Analyses:
    votes: Votes
    agreement: Agreement
    consensus: Consensus
    effects: Effects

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

    @property
    def annotator_rows(self) -> pd.DataFrame:
        """Of a crowd, the ten best and then the flagged and the weakest."""
        people = self.consensus.ranks.annotators
        rest = people.iloc[10:].sort_values(["flagged", "score"], ascending=[False, True])
        return pd.concat([people.head(10), rest.head(MOST_ROWS - 10).sort_index()])

    @property
    def confusion_shares(self) -> pd.DataFrame:
        """Given one annotator's answer (row), the share of the others' answers that each column has."""
        shares = self.coincidences.div(self.coincidences.sum(axis=1), axis=0)
        return shares.iloc[:_MOST_CONFUSED_LABELS, :_MOST_CONFUSED_LABELS]

    @property
    def pair_grid(self) -> pd.DataFrame:
        """Cohen's kappa, annotator by annotator, among those with most votes."""
        people = self.consensus.ranks.annotators.nlargest(_MOST_IN_PAIR_GRID, "votes")["annotator"].sort_values()
        pairs = self.agreement.pairs.query(f"n >= {FEWEST_SHARED}")
        grid = pairs.pivot(index="annotator_1", columns="annotator_2", values="kappa").reindex(
            index=people, columns=people
        )
        return grid.combine_first(grid.T)

    @property
    def label_shares(self) -> pd.Series:
        return self.consensus.items["label"].value_counts().head(MOST_ROWS // 2)

    @property
    def most_disputed(self) -> pd.DataFrame:
        items = self.consensus.items
        disputed = items.assign(backing=items["agreeing"] / items["votes"])[items["disputed"]]
        return disputed.sort_values(["backing", "confidence"]).head(_MOST_DISPUTED)

    @property
    def time_quartiles(self) -> pd.DataFrame:
        """For each setup, the quartiles of the seconds that a text took."""
        codes, names = self.votes.setups
        seconds = pd.Series(active_seconds(self.votes))[codes != MISSING if names else slice(None)].dropna()
        table = seconds.groupby(codes[seconds.index]).describe()
        table = table.rename(columns={"count": "n", "25%": "low", "50%": "median", "75%": "high"})
        table.insert(0, "setup", [names[code] if names else "All votes" for code in table.index])
        return table.sort_values("setup", key=lambda setups: setups.replace(NO_SHORTLIST, "\uffff")).head(MOST_ROWS)
