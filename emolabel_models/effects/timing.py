"""Time by annotator and setup, and what a shortlist saves each person against their own time without one."""

import numpy as np
import pandas as pd

from emolabel_models.agreement.estimate import t_quantile
from emolabel_models.setups import NO_SHORTLIST
from emolabel_models.votes.cells import Floats
from emolabel_models.votes.votes import Votes

IDLE_SECONDS, IDLE_MULTIPLE = 60, 10
IDLE_RULE = (
    f"A time over {IDLE_SECONDS} s and over {IDLE_MULTIPLE} times the annotator's own median is taken for an "
    "idle tab and left out."
)
_ENOUGH_FOR_ORDER_STATISTICS = 10
_SAVED = ["saved", "low", "high"]


def active_seconds(votes: Votes) -> Floats:
    """Each vote's lead time, and NaN where it is missing or the tab was idle."""
    usual = pd.Series(votes.seconds).groupby(votes.annotator).transform("median").to_numpy()
    return np.where(votes.seconds > np.maximum(IDLE_SECONDS, IDLE_MULTIPLE * usual), np.nan, votes.seconds)


def time_cells(timed: pd.DataFrame) -> pd.DataFrame:
    """From `annotator`, `setup` and `seconds`: each pair's count, total, median and that median's log variance."""
    timed = timed.dropna().sort_values(["annotator", "setup", "seconds"], ignore_index=True)
    logs = pd.Series(np.log(timed["seconds"]))
    groups = [timed["annotator"], timed["setup"]]
    cells = timed.groupby(groups, observed=True)["seconds"].agg(n="size", total="sum", median="median")
    n = cells["n"].to_numpy()
    spare = (n - 1).sum()
    scatter = ((logs - logs.groupby(groups, observed=True).transform("mean")) ** 2).sum() / spare if spare else np.nan
    # The median's error from the order statistics around it assumes no shape. A few times need the normal one.
    reach = np.minimum(np.ceil(np.sqrt(n)), (n - 1) // 2)
    centre, values = np.cumsum(n) - (n + 1) / 2, logs.to_numpy()
    low, high = np.floor(centre - reach).astype(int), np.ceil(centre + reach).astype(int)
    by_order = ((values[high] - values[low]) / np.maximum(high - low, 1)) ** 2 * (n + 1) ** 2 / (4 * (n + 2))
    by_shape = scatter * np.where(n > 2, np.pi / 2, 1) / n
    # Times that were rounded to whole seconds can leave no gap at all between those order statistics.
    variance = np.where((n >= _ENOUGH_FOR_ORDER_STATISTICS) & (by_order > 0), by_order, by_shape)
    return pd.DataFrame(cells).assign(variance=variance)


def savings_by_annotator(cells: pd.DataFrame) -> pd.DataFrame:
    """A row for each annotator and setup that can be set against their no-pre time."""
    flat = cells.reset_index().astype({"annotator": str, "setup": str})
    baseline = flat["setup"] == NO_SHORTLIST
    pairs = flat[~baseline].merge(flat[baseline].drop(columns="setup"), on="annotator", suffixes=("", "_no_pre"))
    pairs["log_ratio"] = np.log(pairs["median"] / pairs["median_no_pre"])
    pairs["variance"] += pairs["variance_no_pre"]
    reach = t_quantile(pairs["n"] + pairs["n_no_pre"] - 1) * np.sqrt(pairs["variance"])
    return pairs.assign(**dict(zip(_SAVED, _saved(pairs["log_ratio"].to_numpy(), reach), strict=True)))


def savings_by_setup(pairs: pd.DataFrame) -> pd.DataFrame:
    """The annotators' savings pooled, each weighed by how many of their times stand behind it."""
    rows = []
    for setup, group in pairs.groupby("setup"):
        weight = 1 / (1 / group["n"] + 1 / group["n_no_pre"])
        weight /= weight.sum()
        mean, count = (weight * group["log_ratio"]).sum(), (group["n"] + group["n_no_pre"] - 2).sum() + 1
        error = np.sqrt((weight**2 * group["variance"]).sum(skipna=False))
        if np.isnan(error):  # One total for each annotator, as the paper gives them.
            error, count = group["log_ratio"].sem(), len(group)
        on_means = 1 - group["median"].mean() / group["median_no_pre"].mean()
        rows.append([setup, len(group), *map(float, _saved(mean, t_quantile(count) * error)), on_means])
    return pd.DataFrame(rows, columns=["setup", "annotators", *_SAVED, "saved_on_means"])


def _saved(log_ratio: Floats, reach: Floats) -> tuple[Floats, Floats, Floats]:
    return 1 - np.exp(log_ratio), 1 - np.exp(log_ratio + reach), 1 - np.exp(log_ratio - reach)
