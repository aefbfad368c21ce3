"""The figures for one ranker, from its orders of the labels and the gold labels."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support

from emolabel_models.rankers.examples import Integers

MACRO, MICRO = "macro average", "micro average"


def wilson_interval(count: int, total: int) -> tuple[float, float]:
    """The 95% interval of a share.

    Args:
        count: How many had the property.
        total: How many there were.

    >>> [round(end, 3) for end in wilson_interval(0, 20)]
    [0.0, 0.161]
    """
    interval = binomtest(count, total).proportion_ci(method="wilson")
    return float(interval.low), float(interval.high)


@dataclass(frozen=True)
class Scoring:
    """`orders` has a row for each text with the labels' places, best first; `gold` has the right label's."""

    names: tuple[str, ...]
    orders: Integers
    gold: Integers

    def misses(self, length: int | Integers) -> int:
        """How many gold labels are off a shortlist of this length, or of each text's own length."""
        return int(np.sum(self._gold_places() >= length))

    def by_label(self, length: int) -> pd.DataFrame:
        """The paper's table: a prediction counts as the gold label if that is listed, else as the first.

        A length of 1 gives plain top-1 figures. Averages are over the labels that the gold standard has.
        """
        predicted = np.where(self._gold_places() < length, self.gold, self.orders[:, 0])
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

    def macro_f1(self, length: int = 1) -> float:
        return float(self.by_label(length)["f1"].iloc[-2])

    def confusion(self) -> Integers:
        """Counts of texts, with a row for each gold label and a column for each first label."""
        counts = np.zeros((len(self.names), len(self.names)), dtype=int)
        np.add.at(counts, (self.gold, self.orders[:, 0]), 1)
        return counts

    def _gold_places(self) -> Integers:
        places: Integers = (self.orders == self.gold[:, np.newaxis]).argmax(axis=1)
        return places
