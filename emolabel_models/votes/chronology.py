"""Which of two annotations came later."""

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_models.votes.cells import Codes, Floats
from emolabel_models.votes.times import read_moments


def time_order(table: pd.DataFrame, rows: Codes, columns: tuple[str, ...], groups: Codes | None = None) -> Codes:
    """The order of `rows` by group, then by the first of `columns` that is filled, then by id and position."""
    present = [column for column in columns if column in table]
    readings = [np.full(len(rows), np.nan)]
    for column in present:
        found = [moments[rows] for moments in read_moments(table[column])]
        readings = [_filled(readings[place], found[place]) for place in (0, -1)]
    tie_breaks = [np.zeros(len(rows))]
    if "annotation_id" in table:
        tie_breaks = [pd.to_numeric(table["annotation_id"].iloc[rows], errors="coerce").to_numpy(dtype=float)]
    grouping = [] if groups is None else [groups]
    month_first, day_first = (
        np.lexsort([*tie_breaks, np.nan_to_num(readings[place], nan=-np.inf), *grouping]) for place in (0, -1)
    )
    if len(unsure := np.flatnonzero(month_first != day_first)):
        raise EmoLabelError(
            f"The order of the answers depends on whether {table[present[0]].iloc[rows[month_first[unsure[0]]]]} "
            f"in {present[0]} begins with the day or the month. Write the dates as 2024-01-31."
        )
    return month_first


def superseded(table: pd.DataFrame, rows: Codes, keys: Codes) -> Codes:
    """The rows that share their key with a later one."""
    ordered = np.sort(keys.astype(np.min_scalar_type(keys.max(initial=0))))  # Narrow integers sort faster.
    if not len(repeated := ordered[1:][ordered[1:] == ordered[:-1]]):
        return rows[:0]
    rivals = np.isin(keys, repeated)
    rows, keys = rows[rivals], keys[rivals]
    order = time_order(table, rows, ("updated_at", "created_at"), keys)
    earlier: Codes = rows[order[:-1][keys[order[:-1]] == keys[order[1:]]]]
    return earlier


def _filled(moments: Floats, fallback: Floats) -> Floats:
    return np.where(np.isnan(moments), fallback, moments)
