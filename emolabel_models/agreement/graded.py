"""Agreement on numbers, where a near miss is less of a disagreement than a far one.

- Among any number of raters: ordinal and interval alpha, and split-half reliability. `graded_coefficients`.
- Between two: kappa with quadratic weights. `weighted_kappa`.

Each is 1 − observed / expected disagreement, and all follow from sums and squares, so a scale may have any number of
steps. Over several scales the disagreements are added up, each scale being measured against its own range.
"""

import operator
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from emolabel_models.agreement.coefficients import ALL_ALIKE, NO_OVERLAP
from emolabel_models.agreement.estimate import Estimate, coefficient_interval, or_none, wording
from emolabel_models.votes.cells import Codes, Floats, Mask, ratio, totals

ORDINAL, INTERVAL, SPLIT_HALF = "krippendorff_alpha_ordinal", "krippendorff_alpha_interval", "split_half_reliability"
_NOTHING = 1e-12


class _Disagreement(NamedTuple):
    """On one scale. Each field can be added to another scale's."""

    observed: float
    expected: float
    moves_observed: Floats
    """How far each item moves it."""
    moves_expected: Floats
    paired: Mask
    """The items with two ratings or more."""
    telling: Mask
    """Those of them on which someone left the commonest rating."""


def graded_coefficients(item: Codes, numbers: Floats) -> tuple[dict[str, Estimate], list[dict[str, Estimate]]]:
    """Ordinal alpha, interval alpha and split-half reliability: over all scales together, and on each.

    Args:
        item: Each vote's item.
        numbers: A row for each scale and a column for each vote, as shares of the scale's range. NaN is a gap.
    """
    together: dict[str, _Disagreement] = {}
    by_scale = []
    for ratings in numbers:
        found = dict(_disagreements(item, ratings))
        by_scale.append({name: _estimate(name, each) for name, each in found.items()})
        for name, each in together.items():
            found[name] = _Disagreement(*map(operator.add, each, found[name], strict=True))
        together = found
    return {name: _estimate(name, each) for name, each in together.items()}, by_scale


def _disagreements(item: Codes, ratings: Floats) -> Iterator[tuple[str, _Disagreement]]:
    items, (step, values) = int(item.max()) + 1, pd.factorize(ratings, sort=True)
    size = totals(item, step >= 0 if step.min() < 0 else None, items)
    paired = size > 1
    if step.min() < 0 or size.min() < 2:
        kept = (step >= 0) & paired[item]
        item, step, size = item[kept], step[kept], size * paired
    uses, total, n = totals(step, size=len(values) or 1), max(len(step), 2), max(int(paired.sum()), 2)
    telling = np.zeros(items, dtype=bool)
    telling[item[step != uses.argmax()]] = True
    # Ordinal alpha is interval alpha on the ratings' midranks.
    for name, places in ((ORDINAL, (uses.cumsum() - uses / 2) / total), (INTERVAL, np.resize(values, len(uses)))):
        centred = (places - places @ uses / total)[step]
        sums, squares = totals(item, centred, items), totals(item, np.square(centred, out=centred), items)
        means = sums / np.maximum(size, 1)
        scatter = (squares - sums * means) / np.maximum(size - 1, 1)
        observed, expected = float(scatter @ size) / total, float(squares.sum()) / (total - 1)
        moves = (scatter - observed) * size / total, (squares - squares.sum() / total * size) / (total - 1)
        yield name, _Disagreement(observed, expected, *moves, paired, telling)

    # Averaged over every way of halving each item's ratings, the halves' covariance and variance have closed forms.
    halves = np.maximum(size // 2, 1), np.maximum(size - size // 2, 1)
    apart = scatter * (1 / halves[0] + 1 / halves[1]) / 4
    spread = paired * (means - means.sum() / n) ** 2 * n / (n - 1) + apart - scatter / np.maximum(size, 1)
    observed, expected = float(apart.sum()) / n, float(spread.sum()) / n
    moves = (apart - observed) * paired / n, (spread - expected) * paired / n
    yield SPLIT_HALF, _Disagreement(observed, expected, *moves, paired, telling)


def _estimate(name: str, found: _Disagreement) -> Estimate:
    observed, expected, n = max(float(found.observed), 0), float(found.expected), int(found.paired.sum())
    if not n or expected < _NOTHING or (name == SPLIT_HALF and n < 2):
        reason = ALL_ALIKE if not found.telling.any() else "the items' mean ratings do not differ"
        return Estimate(None, n=n, reason=reason if n else NO_OVERLAP)
    influence = (found.moves_observed - observed / expected * found.moves_expected) / expected
    telling, value = min(n, max(2, int(found.telling.sum()))), 1 - observed / expected
    low, high = _interval(np.float64(observed / expected), float(influence @ influence) * n / max(n - 1, 1), telling)
    return Estimate(value, or_none(low), or_none(high), n, None if name == SPLIT_HALF else wording(value))


def _interval(missed: Floats | np.float64, variance: Floats | float, count: Codes | int) -> tuple[Floats, Floats]:
    """Of 1 − `missed`. Where a few items all came out alike, the variance is held up to what normal ratings give."""
    normal = (missed * (2 - missed)) ** 2 / np.maximum(count, 1)
    return coefficient_interval(missed, 1, np.maximum(variance, normal / 2), count, np.maximum(2, missed))


def weighted_kappa(group: Codes, first: Floats, second: Floats) -> pd.DataFrame:
    """Cohen's kappa with quadratic weights within each group, on the scales that both raters rated.

    Args:
        group: For each entry, the pair of raters that it belongs to. Entries of one pair stand together.
        first: One rater's numbers, as for `graded_coefficients`.
        second: The other's on the same items.

    >>> first, second = np.array([[[0.0, 1, 2, 3]], [[0, 1, 3, 3]]])
    >>> weighted_kappa(np.zeros(4, int), first, second)["weighted_kappa"].round(3).item()
    0.917
    """
    return weighted_table(weighted_sums(group, first, second))


def weighted_sums(group: Codes, first: Floats, second: Floats) -> Floats:
    """The work of `weighted_kappa`, with its arguments. Four rows: group, items, 1 − kappa and its variance."""
    starts = np.flatnonzero(np.diff(group, prepend=-1))
    n = np.diff(starts, append=len(group))
    apart, by_chance, expected = np.zeros(len(group)), np.zeros(len(group)), np.zeros(len(n))
    for one, other in zip(first, second, strict=True):
        both, count = ~np.isnan(difference := one - other), n
        if gaps := not both.all():
            one, other, difference = (np.where(both, each, 0) for each in (one, other, difference))
            count = np.maximum(np.add.reduceat(both, starts, dtype=np.intp), 1)
        own, others = (np.add.reduceat(each, starts) / count for each in (one, other))
        # What chance would give: each rating against the other rater's mean, less what the two means share.
        far = (one - np.repeat(others, n)) ** 2 + (other - np.repeat(own, n)) ** 2
        by_chance += far * both if gaps else far
        apart += difference**2
        expected -= (own - others) ** 2 * count
    expected += np.add.reduceat(by_chance, starts)
    expected = np.where(expected > _NOTHING, expected, np.nan)
    missed = ratio(np.add.reduceat(apart, starts), expected)
    influence = apart - np.repeat(missed, n) * by_chance
    scatter = np.add.reduceat(influence**2, starts) - np.add.reduceat(influence, starts) ** 2 / n
    return np.array([group[starts], n, missed, scatter / expected**2 * n / np.maximum(n - 1, 1)])


def weighted_table(sums: Floats) -> pd.DataFrame:
    """The kappas with their intervals, from any number of `weighted_sums` side by side."""
    (group, n), (missed, variance) = sums[:2].astype(np.intp), sums[2:]
    low, high = _interval(missed, variance, n)
    columns = {"n": n, "weighted_kappa": 1 - missed, "weighted_low": low, "weighted_high": high}
    return pd.DataFrame(columns, index=group)
