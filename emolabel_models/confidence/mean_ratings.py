"""From weighed intensities or ratings to one level on each scale: their mean, less each rater's offset, rounded."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from emolabel_config.answer import NO_EMOTION
from emolabel_models.confidence.raters import Raters
from emolabel_models.votes.cells import MISSING, Codes, Floats, Mask, as_text, named, ratio, totals
from emolabel_models.votes.levels import Levels
from emolabel_models.votes.votes import Votes

# How many votes' worth of the team's usual scatter goes into an item's own.
_SCATTER_PRIOR = 2

Columns = dict[str, Any]


class Rated(NamedTuple):
    """For each item."""

    levels: Floats
    """A row for each scale. A decision stands, then a seed."""
    belief: Floats
    """That the mean of many more raters would be within a quarter of the range, on every scale."""
    split: Mask
    """On some scale, the ratings are a quarter of the range from their mean, on average."""


def decide_levels(raters: Raters, weighed: Mask) -> Rated:
    """Each item's levels, which never lie outside the ratings that it was given.

    Args:
        raters: The votes, with their raters' offsets and weights.
        weighed: The votes that count.
    """
    from scipy.special import erf

    votes, levels, weights = raters.votes, raters.levels, raters.weights * weighed
    means, size = raters.means(weights), len(votes.items)
    belief, split = np.ones(size), np.zeros(size, dtype=bool)
    for mean, given, offset, span in zip(means, levels.given, raters.offsets, levels.span, strict=True):
        rows = weighed & ~np.isnan(given)
        item, weight, rating = votes.item[rows], weights[rows], given[rows]
        lowest, highest = np.full(size, np.inf), np.full(size, -np.inf)
        np.minimum.at(lowest, item, rating)
        np.maximum.at(highest, item, rating)
        error, mass = np.abs(rating - offset[votes.annotator[rows]] - mean[item]), totals(item, weight, size)
        split |= (ratio(totals(item, weight * error, size), mass) >= span / 4) & (highest > lowest)
        # A trusted rater counts as one vote, and others as less.
        count = totals(item, np.minimum(weight, 1), size)
        scatter, spare = ratio(totals(item, weight * error**2, size), mass) * count, np.maximum(count - 1, 0)
        usual = (np.nansum(scatter[spare > 0]) + (span / 4) ** 2) / (spare.sum() + 1)
        variance = ratio((scatter + _SCATTER_PRIOR * usual) / (spare + _SCATTER_PRIOR), count)
        belief *= np.where(count > 0, erf(span / 4 / np.sqrt(2 * variance)), 1)
        # The nudge takes an exact half upwards, whatever the last bits of the sums.
        mean[:] = np.minimum(
            np.maximum(np.floor(mean + 0.5 + 1e-9) if levels.whole else mean.round(4), lowest), highest
        )
    if levels.kind == "intensities":  # A seed that names an emotion with no level still puts it above 0.
        named_only = np.isnan(levels.seed) & (votes.seed != MISSING)
        least = np.min(levels.given, initial=levels.span[0], where=levels.given > 0)
        means = np.where(named_only, np.fmax(means, least), means)
    for known in (levels.seed, levels.decision):
        np.copyto(means, known, where=~np.isnan(known))
    return Rated(means, belief, split)


def describe_levels(votes: Votes, levels: Levels, heard: Mask, decided: Floats) -> tuple[list[str], Mask, Columns]:
    """The data set's `counts` and `tie`, and for each scale its level, its plain mean and its share of the raters.

    Args:
        votes: The votes.
        levels: Their numbers.
        heard: The votes to describe.
        decided: Each item's levels.
    """
    size, columns = len(votes.items), Columns()
    counts, tie = np.full(size, "", dtype=object), np.zeros(size, dtype=bool)
    for name, given, level in zip(levels.names, levels.given, decided, strict=True):
        rows = heard & ~np.isnan(given)
        item, rating = votes.item[rows], given[rows]
        count = totals(item, size=size)
        mean = ratio(totals(item, rating, size), count)
        share = ratio(totals(item, rating > 0 if levels.kind == "intensities" else rating == level[item], size), count)
        tie |= levels.whole & (mean % 1 == 0.5)
        shown = share[item] > 0 if levels.kind == "intensities" else slice(None)
        counts += _listed_ratings(name, item[shown], rating[shown], size)
        whole = not (level > np.floor(level)).any()
        columns |= {name: pd.array(level, "Int64") if whole else level, f"{name}_mean": mean.round(4)}
        columns[f"{name}_share"] = share.round(4)
    voted = (totals(votes.item, heard, size) > 0).tolist()
    cells = [cell[2:] or NO_EMOTION * any_vote for cell, any_vote in zip(counts.tolist(), voted, strict=True)]
    return cells, tie, columns


def _listed_ratings(name: str, item: Codes, rating: Floats, size: int) -> NDArray[np.object_]:
    """For each item, a comma and its ratings, as in ", anger: 2 1 1". Items that were rated alike share the work."""
    step, values = pd.factorize(-rating, sort=True)
    marks = np.zeros(size, dtype=np.uint64)
    np.add.at(marks, item, np.random.default_rng(0).integers(2**64, size=len(values), dtype=np.uint64)[step])
    alike, distinct = pd.factorize(marks)
    example = np.empty(len(distinct), dtype=np.intp)
    example[alike] = np.arange(size)
    rows = np.flatnonzero((example[alike] == np.arange(size))[item])
    rows = rows[np.lexsort([step[rows], item[rows]])]
    starts, cells = np.flatnonzero(np.diff(item[rows], prepend=MISSING)), np.full(len(distinct), "", dtype=object)
    words = named(step[rows], [f" {as_text(-value + 0.0)}" for value in values.tolist()])
    cells[alike[item[rows[starts]]]] = f", {name}:" + np.add.reduceat(words, starts)
    return cells[alike]
