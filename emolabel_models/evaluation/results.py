"""An evaluation's tables, made from each ranker's trial."""

from collections.abc import Callable
from dataclasses import dataclass
from math import nan
from pathlib import Path

import pandas as pd

from emolabel_models.display import Shown
from emolabel_models.evaluation.metrics import MultilabelScoring, Scoring, wilson_interval
from emolabel_models.evaluation.plots import evaluation_charts
from emolabel_models.files import check_output
from emolabel_models.plots import Chart, Plot
from emolabel_models.rankers.examples import Integers
from emolabel_models.tables import write_table

TABLE_NAMES = ("summary", "by_label", "misses", "confusion", "learning_curve")
# Texts are recognised by short digests, which a few others share.
_BY_CHANCE = 0.1


@dataclass(frozen=True)
class Trial:
    """The results on the test texts of all splits together."""

    scoring: Scoring
    curve: dict[int, Scoring]
    """By the number of labels learned from. Empty for a ranker that learns nothing here."""
    covering_lengths: Integers | None
    unreadable: int
    pretrained: float
    """The share of the test texts whose labels the ranker knew before any fit."""


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Shown):
    """Tables that each start with a `model` column.

    `misses` is the share of gold labels that are off the shortlist, from `low` to `high`. `emotion_misses` leaves
    neutral out and counts each emotion the same, from `emotion_low` to `emotion_high`. Both are 95% intervals.

    Attributes:
        set_aside: How many rows were not used, by reason.
        pretrained: For each model that knew these texts before any fit, the share that it knew.
        summary: Top-1 `accuracy` and `macro_f1`, the paper's `shortlist_macro_f1`, and both kinds of misses. For
            several it starts with `macro_f1` and `average_precision`, and for intensities with `pearson` and
            `mean_absolute_error`. Then the `coverage` reached and the `mean_length` that it took, which are NaN unless
            one was asked for. `unreadable` counts the texts that the ranker declined, which are scored in the scheme's
            own order.
        by_label: `precision`, `recall`, `f1` and `texts` for each `label`, with a `scoring` of shortlist or top-1. For
            several and intensities, the summary's figures for each emotion.
        misses: Both kinds of misses at each `length`.
        confusion: The number of `texts` with each `gold` and `first` label. Only one label to a text has any rows.
        learning_curve: The `headline` and the misses after so many `labels`. Rankers that learn nothing here have no
            rows.
    """

    answer: str
    texts: int
    shortlist_length: int
    method: str
    set_aside: dict[str, int]
    pretrained: dict[str, float]
    summary: pd.DataFrame
    by_label: pd.DataFrame
    misses: pd.DataFrame
    confusion: pd.DataFrame
    learning_curve: pd.DataFrame

    @property
    def headline(self) -> str:
        """The column of the figure that the learning curve follows."""
        return _headline(self.answer)

    def sentences(self) -> list[str]:
        sentences = [f"{self.texts:,} texts, {self.method}, shortlists of {self.shortlist_length}."]
        sentences += [f"Set aside: {count:,} ({reason})." for reason, count in self.set_aside.items()]
        return sentences + [
            f"The figures of {model} are too good: {share:.0%} of these texts are in GoEmotions' training file or XED, "
            "which its encoder was trained on. Evaluate it on others."
            for model, share in self.pretrained.items()
        ]

    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: getattr(self, name) for name in TABLE_NAMES if name != "confusion" or self.answer == "one"}

    def plot(self) -> Plot:
        """Charts of every table but the summary. A notebook shows them, and `.save` writes a file."""
        return Plot(chart for charts in self._charts().values() for chart in charts)

    def save(self, folder: str | Path) -> None:
        """Write each table as CSV and its charts as PNG, and all the charts as plots.html.

        Args:
            folder: It is made if it is missing.
        """
        plots = {f"{name}.png": Plot(charts) for name, charts in self._charts().items()} | {"plots.html": self.plot()}
        for name in plots:
            check_output(Path(folder, name))
        for name, table in self.tables().items():
            write_table(table, Path(folder, f"{name}.csv"))
        for name, plot in plots.items():
            plot.save(Path(folder, name))

    def _charts(self) -> dict[str, list[Chart]]:
        return evaluation_charts(self.tables(), self.shortlist_length, self.headline)


def tabulate(trials: dict[str, Trial], length: int, method: str, set_aside: dict[str, int]) -> Evaluation:
    """Put the trials into tables.

    Args:
        trials: By the name of each model.
        length: The shortlist's length.
        method: How the rankers were trained, in a few words.
        set_aside: How many rows were not used, by reason.
    """

    def for_each_model(table_of: Callable[[Trial], pd.DataFrame]) -> pd.DataFrame:
        tables = {model: table for model, trial in trials.items() if len(table := table_of(trial))}
        return pd.concat(tables, names=["model"]).reset_index("model").reset_index(drop=True)

    first = next(iter(trials.values())).scoring
    several = first if isinstance(first, MultilabelScoring) else None
    answer = several.answer if several else "one"
    return Evaluation(
        answer=answer,
        texts=round(several.weights.sum()) if several else len(first.gold),
        shortlist_length=length,
        method=method,
        set_aside=set_aside,
        pretrained={model: trial.pretrained for model, trial in trials.items() if trial.pretrained > _BY_CHANCE},
        summary=for_each_model(lambda trial: _summary(trial, length)),
        by_label=for_each_model(lambda trial: trial.scoring.label_table(length)),
        misses=for_each_model(lambda trial: _misses_by_length(trial.scoring)),
        confusion=pd.DataFrame() if several else for_each_model(lambda trial: _confusion(trial.scoring)),
        learning_curve=for_each_model(lambda trial: _curve(trial, length, _headline(answer))),
    )


def _headline(answer: str) -> str:
    return "pearson" if answer == "intensities" else "macro_f1"


def _confusion(scoring: Scoring) -> pd.DataFrame:
    cells = pd.MultiIndex.from_product([scoring.names, scoring.names], names=["gold", "first"])
    return pd.DataFrame({"texts": scoring.confusion().ravel()}, cells).reset_index()


def _misses(scoring: Scoring, length: int) -> dict[str, float]:
    share, emotions = scoring.misses(length) / len(scoring.gold), scoring.emotion_misses(length)
    low, high = wilson_interval(share, len(scoring.gold))
    figures = {"misses": share, "low": low, "high": high, "emotion_misses": emotions.share}
    # Unequal weights leave as much doubt as fewer texts would (Kish's effective sample size).
    ends = (
        wilson_interval(emotions.share, 1 / float(emotions.weights @ emotions.weights))
        if len(emotions.missed)
        else (nan, nan)
    )
    return figures | {"emotion_low": ends[0], "emotion_high": ends[1]}


def _summary(trial: Trial, length: int) -> pd.DataFrame:
    scoring, lengths = trial.scoring, trial.covering_lengths
    row = {
        **scoring.figures(length),
        **_misses(scoring, length),
        "coverage": nan if lengths is None else 1 - scoring.misses(lengths) / len(scoring.gold),
        "mean_length": nan if lengths is None else lengths.mean(),
        "unreadable": trial.unreadable,
    }
    return pd.DataFrame([row])


def _misses_by_length(scoring: Scoring) -> pd.DataFrame:
    return pd.DataFrame({"length": length, **_misses(scoring, length)} for length in range(1, len(scoring.names)))


def _curve(trial: Trial, length: int, headline: str) -> pd.DataFrame:
    return pd.DataFrame(
        {"labels": size, headline: scoring.figures(length)[headline], **_misses(scoring, length)}
        for size, scoring in trial.curve.items()
    )
