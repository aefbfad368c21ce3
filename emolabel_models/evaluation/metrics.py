"""The figures for one ranker, from its orders of the labels and the gold labels."""

from dataclasses import dataclass, field
from math import sqrt

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, precision_recall_fscore_support

from emolabel_models.rankers.examples import UNLABELLED, Floats, Integers
from emolabel_models.rankers.multilabel import PRESENT
from emolabel_models.rankers.shortlists import Misses

MACRO, MICRO = "macro average", "micro average"
_Z = 1.959963984540054


def wilson_interval(share: float, total: float) -> tuple[float, float]:
    """The 95% interval of a share.

    Args:
        share: The part that had the property.
        total: How many there were.

    >>> [round(end, 3) for end in wilson_interval(0.0, 20)]
    [0.0, 0.161]
    """
    pull = _Z**2 / total
    middle, reach = share + pull / 2, sqrt(max(0, pull * share * (1 - share)) + pull**2 / 4)
    return min(share, max(0.0, (middle - reach) / (1 + pull))), max(share, min(1.0, (middle + reach) / (1 + pull)))


@dataclass(frozen=True)
class Scoring:
    """`orders` has a row for each text with the labels' places, best first; `gold` has the right label's."""

    names: tuple[str, ...]
    orders: Integers
    gold: Integers
    neutral: int = UNLABELLED
    """The neutral label's place, if there is one."""
    counts_neutral: bool = False
    """Whether it competes for the shortlist. If not, it is always on screen and never missed."""

    def misses(self, length: int | Integers) -> int:
        """How many gold labels are off a shortlist of this length, or of each text's own length."""
        return int(np.sum(self._gold_places(self.counts_neutral) >= length))

    def emotion_misses(self, length: int) -> Misses:
        """The misses with neutral left out of the ranking and the texts, where each emotion counts the same."""
        emotional = ~np.isin(self.gold, (self.neutral, UNLABELLED))
        return Misses.of(self._gold_places(False)[emotional] >= length, self.gold[emotional], np.ones(emotional.sum()))

    def figures(self, length: int) -> dict[str, float]:
        """The summary's own figures for this kind of answer."""
        accuracy = float(np.mean(self.orders[:, 0] == self.gold))
        return {"accuracy": accuracy, "macro_f1": self.macro_f1(), "shortlist_macro_f1": self.macro_f1(length)}

    def label_table(self, length: int) -> pd.DataFrame:
        tables = {"shortlist": self.by_label(length), "top-1": self.by_label()}
        return pd.concat(tables, names=["scoring"]).reset_index()

    def by_label(self, length: int = 0) -> pd.DataFrame:
        """The paper's table: a prediction counts as the gold label if that is listed, else as the first.

        With no length, it gives plain top-1 figures. Averages are over the labels that the gold standard has.
        """
        predicted = np.where(self._gold_places(self.counts_neutral) < length, self.gold, self.orders[:, 0])
        present = np.unique(self.gold)
        figures = precision_recall_fscore_support(self.gold, predicted, labels=present, average=None, zero_division=0.0)
        table = pd.DataFrame(
            dict(zip(("precision", "recall", "f1", "texts"), figures, strict=True)),
            index=pd.Index([self.names[place] for place in present], name="label"),
        )
        averages = pd.DataFrame(
            [table.mean().tolist(), [np.mean(predicted == self.gold)] * table.shape[1]],
            index=pd.Index([MACRO, MICRO], name="label"),
            columns=table.columns,
        )
        return pd.concat([table, averages.assign(texts=len(self.gold))]).astype({"texts": int})

    def macro_f1(self, length: int = 0) -> float:
        return float(self.by_label(length)["f1"].iloc[-2])

    def confusion(self) -> Integers:
        """Counts of texts, with a row for each gold label and a column for each first label."""
        counts = np.zeros((len(self.names), len(self.names)), dtype=int)
        np.add.at(counts, (self.gold, self.orders[:, 0]), 1)
        return counts

    def _gold_places(self, counts_neutral: bool) -> Integers:
        """How many labels that take a place come before the gold one. It is 0 for one that needs no place."""
        takes_place = counts_neutral | (self.orders != self.neutral)
        places: Integers = ((takes_place.cumsum(axis=1) - 1) * (takes_place & (self.orders == self.gold[:, None]))).sum(
            1
        )
        return places


@dataclass(frozen=True, kw_only=True)
class MultilabelScoring(Scoring):
    """For several emotions or intensities. A text has a row for each of its emotions, and they share its weight."""

    answer: str
    scores: Floats = field(repr=False)
    levels: Floats = field(repr=False)
    """The gold level of each label, or NaN where it was not rated."""
    weights: Floats = field(repr=False)

    def figures(self, length: int) -> dict[str, float]:
        means = self.label_table(length).iloc[-1]
        if self.answer == "intensities":
            return {"pearson": means["pearson"], "mean_absolute_error": means["mean_absolute_error"]}
        return {"macro_f1": means["f1"], "average_precision": means["average_precision"]}

    def label_table(self, length: int) -> pd.DataFrame:
        """A row for each emotion that some text has, and their mean."""
        measure = _of_intensities if self.answer == "intensities" else _of_ticks
        rows = {}
        for place, name in enumerate(self.names):
            rated = ~np.isnan(self.levels[:, place])
            gold, scores, weights = self.levels[rated, place], self.scores[rated, place], self.weights[rated]
            if place != self.neutral and gold.any():
                rows[name] = measure(gold, scores, weights) | {"texts": round(weights[gold > 0].sum())}
        table = pd.DataFrame.from_dict(rows, orient="index")
        average = table.mean().to_frame(MACRO).T.assign(texts=round(self.weights.sum()))
        return pd.concat([table, average]).rename_axis("label").reset_index()


def _of_intensities(gold: Floats, scores: Floats, weights: Floats) -> dict[str, float]:
    """Scores that never change have a correlation of 0, and gold levels that never change have none."""
    spread = np.cov(gold, scores, aweights=weights, ddof=0)
    pearson = np.nan if not np.ptp(gold) else spread[0, 1] / np.sqrt(spread.diagonal().prod()) if np.ptp(scores) else 0
    return {"pearson": float(pearson), "mean_absolute_error": float(np.average(abs(gold - scores), weights=weights))}


def _of_ticks(gold: Floats, scores: Floats, weights: Floats) -> dict[str, float]:
    *figures, _ = precision_recall_fscore_support(
        gold > 0, scores >= PRESENT, average="binary", sample_weight=weights, zero_division=0.0
    )
    area = float(average_precision_score(gold > 0, scores, sample_weight=weights))
    return dict(zip(("precision", "recall", "f1"), figures, strict=True)) | {"average_precision": area}
