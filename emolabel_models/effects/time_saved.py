"""Time by annotator and setup, and what a shortlist saves each person against their own time without one."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from emolabel_models.agreement.estimate import t_quantile
from emolabel_models.effects.practice import NO_COMPARISON, ONE_WAY, contrasts, follows_one_way
from emolabel_models.setups import NO_SHORTLIST
from emolabel_models.votes.cells import Codes, Floats, medians, ratio, totals
from emolabel_models.votes.votes import Votes

IDLE_SECONDS, IDLE_MULTIPLE = 60, 10
IDLE_RULE = (
    f"A time over {IDLE_SECONDS} s and over {IDLE_MULTIPLE} times the annotator's own median is taken for an "
    "idle tab and left out."
)
_TOTALS = "one time for each annotator and setup cannot tell the shortlist from practice"
_COLUMNS = ["setup", "annotators", "saved", "low", "high", "saved_on_means", "reason"]


def active_seconds(votes: Votes) -> Floats:
    """The lead times of the `votes`, and NaN where it is missing or the tab was idle."""
    seconds, who, people = votes.seconds.copy(), votes.annotator, len(votes.annotators)
    long = np.flatnonzero(seconds > IDLE_SECONDS)
    theirs = (totals(who[long], size=people) > 0)[who]  # Only those with a long time need a median.
    usual = medians(who[theirs], seconds[theirs], people)
    seconds[long[seconds[long] > IDLE_MULTIPLE * usual[who[long]]]] = np.nan
    return seconds


def time_cells(timed: pd.DataFrame) -> pd.DataFrame:
    """By annotator and setup: the count, total and median of the `timed` votes' seconds, and their logs' variance."""
    people, setups = timed["annotator"].cat.categories, timed["setup"].cat.categories
    seconds = timed["seconds"].to_numpy()
    cell, cells = pd.factorize(_codes(timed["annotator"]) * len(setups) + _codes(timed["setup"]), size_hint=1024)
    n, logs = totals(cell), np.log(seconds)
    scatter = ratio(totals(cell, (logs - (totals(cell, logs) / n)[cell]) ** 2), n - 1)
    person, setup = np.divmod(cells, len(setups))
    index = pd.MultiIndex.from_arrays([people[person], setups[setup]], names=["annotator", "setup"])
    columns = {"n": n.astype(int), "total": totals(cell, seconds), "median": medians(cell, seconds, len(n))}
    return pd.DataFrame(columns | {"scatter": scatter}, index)


def measure_savings(timed: pd.DataFrame, cells: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The share of time saved against no-pre: a table by setup, and one by annotator and setup.

    Args:
        timed: A row for each timed vote: `annotator` and `setup` as categories, `seconds` and `experience`.
        cells: Its `time_cells`.
    """
    flat = cells.reset_index().astype({"annotator": str, "setup": str})
    baseline = flat["setup"] == NO_SHORTLIST
    pairs = flat[~baseline].merge(flat[baseline].drop(columns="setup"), on="annotator", suffixes=("", "_no_pre"))
    pairs = pairs.sort_values(["setup", "annotator"], ignore_index=True)
    pairs["log_ratio"] = np.log(pairs["median"] / pairs["median_no_pre"])
    # A median's variance is about π/2 times a mean's.
    variance = np.pi / 2 * (pairs["scatter"] / pairs["n"] + pairs["scatter_no_pre"] / pairs["n_no_pre"])
    pairs["reach"] = t_quantile(pairs["n"] + pairs["n_no_pre"] - 1) * np.sqrt(variance)

    rows = []
    if (cells["n"] == 1).all() or pairs.empty:  # One total for each annotator and setup, as the paper gives them.
        for name, group in pairs.groupby("setup"):
            ratios = group["log_ratio"]
            rows.append(
                _row(str(name), group, ratios.mean(), t_quantile(len(group)) * np.asarray(ratios.sem()), _TOTALS)
            )
    else:
        names = [NO_SHORTLIST, *sorted(set(flat["setup"]) - {NO_SHORTLIST})]
        setup = pd.Index(names).get_indexer(timed["setup"].cat.categories)[_codes(timed["setup"])]
        person = _codes(timed["annotator"])
        earlier = timed["experience"].to_numpy()
        found = contrasts(np.log(timed["seconds"].to_numpy()), setup, earlier, person, person, own_pace=True)
        for name, group in pairs.groupby("setup"):
            code = names.index(str(name))
            effect, error, spare = found[code - 1]
            one_way = follows_one_way(person, earlier, setup == 0, setup == code)
            if one_way[-1] or np.isnan(effect):
                rows.append([name, len(group), *[np.nan] * 4, ONE_WAY if one_way[-1] else NO_COMPARISON])
                pairs = pairs.drop(group.index)
                continue
            rows.append(_row(str(name), group, effect, t_quantile(spare + 1) * error))
            # Someone who met the setups in turn has their own practice in their figure.
            in_turn = one_way[timed["annotator"].cat.categories.get_indexer(pd.Index(group["annotator"]))]
            pairs.loc[group.index[in_turn], "reach"] = np.nan
    saved, low, high = _saved(pairs["log_ratio"], pairs["reach"])
    by_annotator = pairs[["annotator", "setup", "n", "n_no_pre"]].assign(saved=saved, low=low, high=high)
    return pd.DataFrame(rows, columns=_COLUMNS), by_annotator.reset_index(drop=True)


def _row(
    setup: str, pairs: pd.DataFrame, log_ratio: float, reach: ArrayLike, reason: str | None = None
) -> list[object]:
    on_means = 1 - pairs["median"].mean() / pairs["median_no_pre"].mean()
    return [setup, len(pairs), *map(float, _saved(log_ratio, reach)), on_means, reason]


def _saved(log_ratio: ArrayLike, reach: ArrayLike) -> tuple[Floats, Floats, Floats]:
    centre, margin = np.asarray(log_ratio, dtype=float), np.asarray(reach, dtype=float)
    return 1 - np.exp(centre), 1 - np.exp(centre + margin), 1 - np.exp(centre - margin)


def _codes(categories: pd.Series) -> Codes:
    return np.asarray(categories.cat.codes, dtype=np.intp)
