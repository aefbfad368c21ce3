"""The charts of time and anchoring, for the report and for `Effects.plot`."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from emolabel_models.plots import FEW_ROWS, MOST_ROWS, Bars, Chart, Column, Heatmap, Intervals
from emolabel_models.setups import NO_SHORTLIST


def seconds_chart(times: pd.DataFrame) -> Chart:
    """The quartiles of the `seconds` in each `setup`."""
    groups = times.groupby("setup", observed=True)["seconds"]
    table = groups.quantile(np.array([0.25, 0.5, 0.75])).unstack().reindex(columns=[0.25, 0.5, 0.75])
    table = table.set_axis(["low", "median", "high"], axis=1).assign(n=groups.size()).reset_index()
    table = table.sort_values("setup", key=lambda setups: setups.astype(str).replace(NO_SHORTLIST, "\uffff"))
    return Intervals(
        "Seconds a text",
        table.head(MOST_ROWS),
        name="setup",
        value="median",
        heading="Median",
        interval="Middle half",
        form=".1f",
        columns=[Column("n", "Votes", ",")],
    )


def effect_charts(savings: pd.DataFrame, anchoring: pd.DataFrame, positions: pd.DataFrame) -> Iterator[Chart]:
    """From the rows of an `Effects`' tables that are to be drawn."""
    yield Intervals(
        "Time saved",
        savings,
        name="setup",
        value="saved",
        heading="Saved",
        form=".1%",
        span=(-0.1, 0.1),
        columns=[Column("annotators", "People", ",")],
        note="Each person is compared with their own time without a shortlist, allowing for practice. Below zero, "
        "the shortlist cost time.",
    )
    yield Intervals(
        "Anchoring",
        anchoring.assign(**{name: 100 * anchoring[name] for name in ("anchoring", "low", "high")}),
        name="setup",
        value="anchoring",
        heading="Points",
        form="+.1f",
        span=(-5, 5),
        columns=[
            *(Column("when_shown", "Shown", ".0%"), Column("when_not_shown", "Not shown", ".0%")),
            Column("items", "Items", ","),
        ],
        note="How much more often people choose the model's first label when they are shown it than when they are not. "
        "Where most items were labelled both ways, only those count.",
    )
    places = {"first": "First", "lower_on_list": "Lower on the list", "other": "Under “Other”"}
    shares = positions.set_index("setup")[list(places)].rename(columns=places)
    blind = "The last row is where the answers would have been, on a list that was not shown."
    yield Bars("Where the answer was", shares, stacked=True, form=".0%", note=blind * ("not shown" in shares.index))


def grid_chart(title: str, table: pd.DataFrame, form: str, top: float = 1) -> Chart:
    """A `table` of annotators by setup. Of a crowd, those with the lowest figures."""
    is_crowd = len(table) > MOST_ROWS
    lowest = table.mean(axis=1).dropna().nsmallest(FEW_ROWS if is_crowd else MOST_ROWS).index
    note = f"These are the {len(lowest)} lowest of {len(table):,} annotators." * is_crowd
    return Heatmap(title, table[table.index.isin(lowest)], form=form, top=top, note=note)
