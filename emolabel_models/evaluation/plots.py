"""An evaluation's plots."""

import math
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

_STYLE: dict[Any, bool] = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.constrained_layout.use": True,
    "legend.frameon": False,
    "text.parse_math": False,  # A dollar sign in a label is no formula.
}
_TITLES = {
    "f1": "F1",
    "macro_f1": "Macro-F1",
    "average_precision": "Average precision",
    "pearson": "Pearson's r",
    "mean_absolute_error": "Mean absolute error",
}
_PANELS_ACROSS = 3
_MOST_LABELS_WITH_COUNTS = 12


def draw_plots(tables: dict[str, pd.DataFrame], length: int, headline: str) -> dict[str, Figure]:
    """A figure for each table but the summary, under the table's name.

    Args:
        tables: An evaluation's tables, by name.
        length: The shortlist's length.
        headline: The column of the figure that the learning curve follows.
    """
    # Grey for the ranker that ignores the text, so the others pass over C7, which is grey too.
    others = [model for model in tables["summary"]["model"] if model != "frequencies"]
    colours = {model: f"C{place + (place >= 7)}" for place, model in enumerate(others)} | {"frequencies": "0.6"}
    with mpl.rc_context(_STYLE):
        figures = {
            "by_label": _by_label(tables["by_label"], colours, length),
            "misses": _misses(tables["misses"], colours, length),
            "learning_curve": _learning_curve(tables["learning_curve"], tables["summary"], colours, length, headline),
        }
        if "confusion" in tables:
            figures["confusion"] = _confusion(tables["confusion"], list(colours))
    return figures


def _legend(figure: Figure, axes: Axes) -> None:
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center")


def _by_label(by_label: pd.DataFrame, colours: dict[str, str], length: int) -> Figure:
    if "scoring" in by_label:
        titles = {"top-1": "First label", "shortlist": f"Shortlist of {length}"}
        shown = [(title, "f1", by_label[by_label["scoring"] == scoring]) for scoring, title in titles.items()]
    else:
        shown = [("", column, by_label) for column in _TITLES if column in by_label]
    rows = len(shown[0][2]) // len(colours)
    figure = Figure((10, 1.2 + rows * (0.12 + 0.1 * len(colours))))
    panels = figure.subplots(1, 2, sharey=True)
    thickness = 0.8 / len(colours)
    for axes, (title, column, tables) in zip(panels, shown, strict=True):
        for place, (model, colour) in enumerate(colours.items()):
            table = tables[tables["model"] == model]
            offset = (place - (len(colours) - 1) / 2) * thickness
            axes.barh(np.arange(rows) + offset, table[column], thickness, color=colour, label=model)
        axes.set_yticks(range(rows), table["label"])
        axes.set(title=title, xlabel=_TITLES[column], ylim=(rows - 0.5, -0.5), axisbelow=True)
        axes.set_xlim(right=max(1, tables[column].max()))
        axes.grid(axis="x", alpha=0.3)
    _legend(figure, panels[0])
    return figure


def _misses(misses: pd.DataFrame, colours: dict[str, str], length: int) -> Figure:
    figure = Figure((8, 4.5))
    axes = figure.subplots()
    for model, colour in colours.items():
        table = misses[misses["model"] == model]
        axes.plot(table["length"], table["emotion_misses"], "o-", color=colour, label=model, markersize=4)
        axes.fill_between(
            table["length"], table["emotion_low"], table["emotion_high"], color=colour, alpha=0.15, linewidth=0
        )
    axes.axvline(length, color="0.3", linestyle=":", linewidth=1, label="the shortlist")
    axes.set(title="Emotion misses, with 95% intervals", xlabel="Shortlist length", ylim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="y", alpha=0.3)
    _legend(figure, axes)
    return figure


def _confusion(confusion: pd.DataFrame, models: list[str]) -> Figure:
    names = list(confusion["gold"].unique())
    across = min(len(models), _PANELS_ACROSS)
    down, side = math.ceil(len(models) / across), min(12, max(4.2, 1.5 + 0.22 * len(names)))
    figure = Figure((side * across, side * down + 0.3))
    figure.suptitle("Gold labels by first label, shaded by the share of each row")
    for place, model in enumerate(models, start=1):
        texts = confusion.loc[confusion["model"] == model, "texts"]
        counts = texts.to_numpy().reshape(len(names), len(names))
        shares = counts / np.maximum(1, counts.sum(axis=1, keepdims=True))
        axes = figure.add_subplot(down, across, place)
        image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        axes.set(title=model, xlabel="First label", ylabel="Gold label")
        axes.set_xticks(range(len(names)), names, rotation=45, ha="right", rotation_mode="anchor")
        axes.set_yticks(range(len(names)), names)
        axes.spines[:].set_visible(False)
        for row, column in np.argwhere(counts) if len(names) <= _MOST_LABELS_WITH_COUNTS else ():
            ink = "white" if shares[row, column] > 0.55 else "black"
            axes.text(int(column), int(row), str(counts[row, column]), ha="center", va="center", color=ink, size=8)
    figure.colorbar(image, ax=figure.axes, format=PercentFormatter(1), shrink=0.6, aspect=30)
    return figure


def _learning_curve(
    curve: pd.DataFrame, summary: pd.DataFrame, colours: dict[str, str], length: int, headline: str
) -> Figure:
    figure = Figure((11, 4.2))
    panels = figure.subplots(1, 2)
    titles = {headline: _TITLES[headline], "emotion_misses": f"Emotion misses of a shortlist of {length}"}
    sizes = sorted(curve["labels"].unique())
    summary = summary.set_index("model")
    for axes, (column, title) in zip(panels, titles.items(), strict=True):
        for model, colour in colours.items():
            table = curve[curve["model"] == model]
            if len(table):
                steps = np.searchsorted(sizes, table["labels"])
                axes.plot(steps, table[column], "o-", color=colour, label=model, markersize=4)
            else:
                axes.axhline(summary[column][model], color=colour, linestyle="--", label=model)
        axes.set_xticks(range(len(sizes)), [f"{size:,}" for size in sizes])
        axes.set(title=title, xlabel="Labels learned from", ylim=(0, axes.get_ylim()[1] * 1.05))
        axes.grid(axis="y", alpha=0.3)
    panels[1].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    _legend(figure, panels[0])
    return figure
