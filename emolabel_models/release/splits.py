"""Dividing items among train, dev and test: stratified, with each family of near copies in one of them."""

import math
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_models.phrases import option
from emolabel_models.votes.cells import Codes, Floats, Mask

SPLITS = ("train", "dev", "test")
DEFAULT_SPLIT = "70/10/20"
_MOST_STEPS = 10


def read_shares(split: str | Sequence[float]) -> tuple[float, ...]:
    """The shares of train, dev and test.

    >>> read_shares("80/10/10"), read_shares([0.8, 0, 0.2])
    ((0.8, 0.1, 0.1), (0.8, 0.0, 0.2))
    """
    try:
        shares = list(map(float, re.split(r"%? *[/,:] *", split.rstrip("% ")) if isinstance(split, str) else split))
    except TypeError, ValueError:
        shares = []
    total = math.fsum(shares) if all(0 <= share <= 100 for share in shares) else 0
    if len(shares) != len(SPLITS) or not (99 <= total <= 101 or 0.99 <= total <= 1.01):
        raise EmoLabelError(
            f"{split!r} is no split. Give three percentages that add up to 100, for train, dev and test, "
            f"as in {option('split', DEFAULT_SPLIT)}."
        )
    return tuple(share / total for share in shares)


def find_strata(labels: pd.Series, levels: pd.DataFrame) -> Codes:
    """A code for each item, such that items with near codes have like answers.

    Args:
        labels: Each item's answer.
        levels: Its number for each emotion or scale, where the answer is more than one label.
    """
    if levels.columns.empty:
        return pd.factorize(labels, sort=True)[0]
    steps = levels.astype(float).fillna(0)
    for name in steps.columns[steps.nunique() > _MOST_STEPS]:
        steps[name] = np.ceil(steps[name].rank(pct=True) * _MOST_STEPS)
    # The first column is divided most evenly, so the rarest emotion goes there.
    rarest_first = (steps != 0).sum().sort_values(kind="stable").index
    return np.asarray(steps.groupby(list(rarest_first)).ngroup(), dtype=np.intp)


def assign_splits(stratum: Codes, family: Codes, only_train: Mask, shares: Sequence[float]) -> Codes:
    """For each item, its place in `SPLITS`. Items must come in an order that says nothing of them.

    Args:
        stratum: What each item is stratified by.
        family: The items of one family stay together.
        only_train: The items that train must have. They are true for a whole family, or for none of it.
        shares: Of train, dev and test.
    """
    items = pd.DataFrame({"stratum": stratum, "forced": only_train, "family": family})
    groups = items.groupby("family", sort=False).agg(
        stratum=("stratum", "first"), forced=("forced", "first"), size=("forced", "size")
    )
    groups = groups.sort_values(["stratum", "forced", "size"], ascending=[True, False, False])
    sizes: Floats = np.bincount(groups["stratum"], groups["size"])
    used = [split for split, share in enumerate(shares) if share]
    owed, last, chosen = [0.0] * len(shares), -1, []
    for own, forced, size in zip(*(groups[name].tolist() for name in ("stratum", "forced", "size")), strict=True):
        if own != last:
            # Rounding carries over to the next stratum, but not the excess of a large family.
            owed = [min(1, max(-1, rest)) + share * float(sizes[own]) for rest, share in zip(owed, shares, strict=True)]
            last = own
        # Sainte-Laguë's rule for seats in a parliament.
        split = 0 if forced else max([((owed[each] - size / 2) / shares[each], -each, each) for each in used])[2]
        owed[split] -= size
        chosen.append(split)
    return np.asarray(pd.Series(chosen, groups.index, dtype=np.intp)[family], dtype=np.intp)
