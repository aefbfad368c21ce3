"""All that the report draws on, computed once and cut to a size that can be read."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from emolabel_models.agreement.counts import Counts
from emolabel_models.agreement.estimate import wording
from emolabel_models.agreement.summary import Agreement
from emolabel_models.confidence.consensus import Consensus
from emolabel_models.effects.summary import Effects
from emolabel_models.effects.time_saved import active_seconds
from emolabel_models.setups import NO_SHORTLIST
from emolabel_models.votes.cells import MISSING, as_text
from emolabel_models.votes.votes import Votes

MOST_ROWS, FEWEST_SHARED = 40, 5
_MOST_CONFUSED_LABELS, _MOST_DISPUTED, _MOST_IN_PAIR_GRID, _BINS = 12, 15, 12, 8


@dataclass(frozen=True, eq=False)
class Analyses:
    votes: Votes
    agreement: Agreement
    consensus: Consensus
    effects: Effects

    @cached_property
    def coincidences(self) -> pd.DataFrame:
        """How often two annotators gave each two answers to one item, the most used first.

        For levels, each two levels in their order, over all scales. That is empty where there are too many steps.
        """
        votes = self.votes
        if levels := votes.levels:
            steps, values = pd.factorize(levels.given.ravel(), sort=True)
            if len(values) > _MOST_CONFUSED_LABELS:
                return pd.DataFrame()
            names, matrix = list(map(as_text, values.tolist())), np.zeros((len(values), len(values)))
            for step in steps.reshape(levels.given.shape):
                if (rated := step != MISSING).any():
                    matrix += Counts.of(votes.item[rated], step[rated], len(names)).coincidences()
            order = np.flatnonzero(matrix.sum(axis=1))
        else:
            names = list(votes.answers.names)
            matrix = Counts.of(votes.item, votes.answer, len(names)).coincidences()
            order = np.argsort(-matrix.sum(axis=1), kind="stable")[: np.count_nonzero(matrix.sum(axis=1))]
        return pd.DataFrame(matrix, index=names, columns=names).iloc[order, order]

    @property
    def topic(self) -> str:
        """What a row of `by_emotion` is."""
        return {"intensities": "emotion", "ratings": "scale"}.get(self.votes.kind, "label")

    @property
    def kappa_title(self) -> str:
        return "Weighted kappa" if self.votes.levels else "Cohen's kappa"

    def kappas(self, table: pd.DataFrame) -> pd.DataFrame:
        """A `table` of pairs or against gold. For levels, its plain kappa's columns hold the weighted one."""
        if not self.votes.levels:
            return table
        weighted = {name: table[f"weighted_{name}"] for name in ("kappa", "low", "high")}
        return table.assign(**weighted, wording=weighted["kappa"].map(wording), reason=None)

    @cached_property
    def label_votes(self) -> dict[str, int]:
        """How many votes include each label that was used."""
        table = self.agreement.by_emotion
        return dict(zip(table["emotion"], table["votes"], strict=True))

    @property
    def has_suggestions(self) -> bool:
        return self.votes.kind != "ratings" and (len(self.votes.setups[1]) > 1 or not self.effects.positions.empty)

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
        """Kappa, annotator by annotator, among those with most votes."""
        people = self.consensus.ranks.annotators.nlargest(_MOST_IN_PAIR_GRID, "votes")["annotator"].sort_values()
        pairs = self.kappas(self.agreement.pairs[self.agreement.pairs["n"] >= FEWEST_SHARED])
        grid = pairs.pivot(index="annotator_1", columns="annotator_2", values="kappa")
        cells = grid.reindex(index=people, columns=people).to_numpy(float)
        return pd.DataFrame(np.fmax(cells, cells.T), people, people)

    @property
    def item_counts(self) -> dict[str, pd.Series]:
        """By heading, how many items have each of the commonest labels, or each level of each scale."""
        items, counts = self.consensus.items, {}
        if not self.votes.levels:
            return {"Items by consensus label": items["label"].value_counts().head(MOST_ROWS // 2)}
        for name, column in zip(self.votes.levels.names[:MOST_ROWS], self.consensus.names, strict=False):
            levels = items[column].dropna().astype(float)
            if levels.nunique() <= _MOST_CONFUSED_LABELS:
                counts[name] = levels.value_counts().sort_index().rename(as_text)
            else:
                found, edges = np.histogram(levels, _BINS)
                counts[name] = pd.Series(found, [f"{low:.3g} to {high:.3g}" for low, high in pairwise(edges)])
        return counts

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
        groups = seconds.groupby(codes[seconds.index])
        rows = {code: [len(times), *np.quantile(times, (0.25, 0.5, 0.75))] for code, times in groups}
        table = pd.DataFrame.from_dict(rows, orient="index", columns=["n", "low", "median", "high"])
        table.insert(0, "setup", [names[code] if names else "All votes" for code in table.index])
        return table.sort_values("setup", key=lambda setups: setups.replace(NO_SHORTLIST, "\uffff")).head(MOST_ROWS)
