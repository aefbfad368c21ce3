"""An evaluation's charts."""

import pandas as pd

from emolabel_models.plots import MOST_ROWS, Bars, Chart, Heatmap, Lines

_TITLES = {
    "f1": "F1",
    "macro_f1": "Macro-F1",
    "average_precision": "Average precision",
    "pearson": "Pearson's r",
    "mean_absolute_error": "Mean absolute error",
}


def evaluation_charts(tables: dict[str, pd.DataFrame], length: int, headline: str) -> dict[str, list[Chart]]:
    """The charts of each table but the summary, under the table's name.

    Args:
        tables: An evaluation's tables, by name.
        length: The shortlist's length.
        headline: The column of the figure that the learning curve follows.
    """
    charts = {
        "by_label": _by_label(tables["by_label"], length),
        "misses": [_misses("Emotion misses by the shortlist's length", tables["misses"], "length", "Shortlist length")],
        "learning_curve": _learning_curve(tables["learning_curve"], tables["summary"], length, headline),
    }
    if "confusion" in tables:
        charts["confusion"] = [_confusion(*each) for each in tables["confusion"].groupby("model", sort=False)]
    return charts


def _by_label(by_label: pd.DataFrame, length: int) -> list[Chart]:
    if "scoring" in by_label:
        titles = {"top-1": "F1 of the first label", "shortlist": f"F1 of a shortlist of {length}"}
        shown = [(title, "f1", by_label[by_label["scoring"] == scoring]) for scoring, title in titles.items()]
    else:
        shown = [(f"{title} by label", column, by_label) for column, title in _TITLES.items() if column in by_label]
    return [Bars(title, _grid(table, "label", "model", column), form=".2f") for title, column, table in shown]


def _misses(title: str, table: pd.DataFrame, x: str, across: str) -> Chart:
    table = table.assign(low=table["emotion_low"], high=table["emotion_high"])
    note = "How often the gold emotion is off the shortlist. The bands are 95% intervals."
    return Lines(title, table, x=x, y="emotion_misses", series="model", form=".0%", across=across, note=note)


def _confusion(model: object, confusion: pd.DataFrame) -> Chart:
    counts = _grid(confusion, "gold", "first", "texts")
    texts = counts.sum(axis=1)
    kept = counts.index.isin(texts.nlargest(MOST_ROWS).index)
    note = "Of the texts with the row's gold label, the share that had the column's label first."
    note += f" These are the {MOST_ROWS} commonest of {len(kept):,}." * (len(kept) > MOST_ROWS)
    return Heatmap(f"Confusions of {model}", counts.div(texts, axis=0).loc[kept, kept], form=".0%", note=note)


def _learning_curve(curve: pd.DataFrame, summary: pd.DataFrame, length: int, headline: str) -> list[Chart]:
    # A ranker that learns nothing has its one figure at every size.
    table = summary.merge(curve[["labels"]].drop_duplicates().sort_values("labels"), how="cross")
    table = table.set_index(["model", "labels"])
    table.update(curve.set_index(["model", "labels"]))
    learns = table.index.get_level_values("model").isin(curve["model"])
    table = table[~learns | table.index.isin(pd.MultiIndex.from_frame(curve[["model", "labels"]]))].reset_index()
    table = table.sort_values("labels", kind="stable").assign(labels=lambda rows: rows["labels"].map("{:,}".format))
    figure = table.drop(columns=["low", "high"])
    across = "Labels learned from"
    return [
        Lines(
            f"{_TITLES[headline]} as labels are added", figure, x="labels", y=headline, series="model", across=across
        ),
        _misses(f"Emotion misses of a shortlist of {length}", table, "labels", across),
    ]


def _grid(table: pd.DataFrame, rows: str, columns: str, values: str) -> pd.DataFrame:
    """A pivot that keeps the table's order."""
    grid = table.pivot(index=rows, columns=columns, values=values)
    return grid.reindex(index=table[rows].unique(), columns=table[columns].unique())
