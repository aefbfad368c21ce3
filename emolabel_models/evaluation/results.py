"""An evaluation's tables, made from each ranker's trial."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from emolabel_models.display import Shown
from emolabel_models.evaluation.metrics import Scoring, wilson_interval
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
    """Tables that each start with a `model` column. `misses`, `low` and `high` are shares of the texts."""

    texts: int
    shortlist_length: int
    method: str
    set_aside: dict[str, int]
    """How many rows were not used, by reason."""
    pretrained: dict[str, float]
    """For each model that knew these texts before any fit, the share that it knew."""
    summary: pd.DataFrame
    """Top-1 `accuracy` and `macro_f1`, the paper's `shortlist_macro_f1`, and `misses` with its 95% interval.
    Then the `coverage` reached and the `mean_length` that it took, which are NaN unless one was asked for.
    `unreadable` counts the texts that the ranker declined, which are scored in the scheme's own order."""
    by_label: pd.DataFrame
    """`precision`, `recall`, `f1` and `texts` for each `label`, with a `scoring` of shortlist or top-1."""
    misses: pd.DataFrame
    """`misses` and its interval at each `length`."""
    confusion: pd.DataFrame
    """The number of `texts` with each `gold` and `first` label."""
    learning_curve: pd.DataFrame
    """`macro_f1` and `misses` after so many `labels`. Rankers that learn nothing here have no rows."""

    def sentences(self) -> list[str]:
        sentences = [f"{self.texts:,} texts, {self.method}, shortlists of {self.shortlist_length}."]
        sentences += [f"Set aside: {count:,} ({reason})." for reason, count in self.set_aside.items()]
        return sentences + [
            f"The figures of {model} are too good: {share:.0%} of these texts are in GoEmotions' training file or XED, "
            "which its encoder was trained on. Evaluate it on others."
            for model, share in self.pretrained.items()
        ]

    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: getattr(self, name) for name in TABLE_NAMES}

    def save(self, folder: str | Path) -> None:
        """Write each table as CSV and each plot as PNG.

        Args:
            folder: It is made if it is missing.
        """
        from emolabel_models.evaluation.plots import draw_plots

        for name, table in self.tables().items():
            write_table(table, Path(folder, f"{name}.csv"))
        for name, figure in draw_plots(self.tables(), self.shortlist_length).items():
            figure.savefig(Path(folder, f"{name}.png"), dpi=150)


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

    return Evaluation(
        texts=len(next(iter(trials.values())).scoring.gold),
        shortlist_length=length,
        method=method,
        set_aside=set_aside,
        pretrained={model: trial.pretrained for model, trial in trials.items() if trial.pretrained > _BY_CHANCE},
        summary=for_each_model(lambda trial: _summary(trial, length)),
        by_label=for_each_model(lambda trial: _by_label(trial.scoring, length)),
        misses=for_each_model(lambda trial: _misses_by_length(trial.scoring)),
        confusion=for_each_model(lambda trial: _confusion(trial.scoring)),
        learning_curve=for_each_model(lambda trial: _curve(trial, length)),
    )


def _confusion(scoring: Scoring) -> pd.DataFrame:
    cells = pd.MultiIndex.from_product([scoring.names, scoring.names], names=["gold", "first"])
    return pd.DataFrame({"texts": scoring.confusion().ravel()}, cells).reset_index()


def _misses(scoring: Scoring, length: int) -> dict[str, float]:
    count, total = scoring.misses(length), len(scoring.gold)
    low, high = wilson_interval(count, total)
    return {"misses": count / total, "low": low, "high": high}


def _summary(trial: Trial, length: int) -> pd.DataFrame:
    scoring, lengths = trial.scoring, trial.covering_lengths
    row = {
        "accuracy": 1 - scoring.misses(1) / len(scoring.gold),
        "macro_f1": scoring.macro_f1(),
        "shortlist_macro_f1": scoring.macro_f1(length),
        **_misses(scoring, length),
        "coverage": float("nan") if lengths is None else 1 - scoring.misses(lengths) / len(scoring.gold),
        "mean_length": float("nan") if lengths is None else lengths.mean(),
        "unreadable": trial.unreadable,
    }
    return pd.DataFrame([row])


def _by_label(scoring: Scoring, length: int) -> pd.DataFrame:
    tables = {"shortlist": scoring.by_label(length), "top-1": scoring.by_label(1)}
    return pd.concat(tables, names=["scoring"]).reset_index()


def _misses_by_length(scoring: Scoring) -> pd.DataFrame:
    return pd.DataFrame({"length": length, **_misses(scoring, length)} for length in range(1, len(scoring.names)))


def _curve(trial: Trial, length: int) -> pd.DataFrame:
    return pd.DataFrame(
        {"labels": size, "macro_f1": scoring.macro_f1(), **_misses(scoring, length)}
        for size, scoring in trial.curve.items()
    )
