"""A figure with its 95% interval, or the reason why there is none."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from emolabel_models.votes.cells import Floats

FEWEST_ITEMS = 20
"""On fewer, a figure is given and no verdict, since its interval cannot be trusted either."""
_LANDIS_KOCH = ((0.2, "slight"), (0.4, "fair"), (0.6, "moderate"), (0.8, "substantial"))
# Student's t from 1 degree of freedom, and then Fisher's series in their inverse. This spares the import of SciPy.
_T_TABLE = (12.7062047, 4.3026527, 3.1824463, 2.7764451, 2.5705818, 2.4469119, 2.3646243, 2.3060041, 2.2621572)
_T_SERIES = (0.7329, 1.5895341, 2.5558497, 2.8224986, 2.3722712, 1.959964)


@dataclass(frozen=True)
class Estimate(float):
    """A number with its 95% interval, from `low` to `high`. It compares, adds up and formats as that number.

    Where it is undefined it is NaN, its `value` is None, and `reason` says why. `n` is the number of items that it
    rests on, and `wording` is Landis and Koch's word for a coefficient that is corrected for chance.

    >>> alpha = Estimate(0.7434, 0.42, 0.9, n=11, wording="substantial")
    >>> print(alpha)
    0.743 (95% interval 0.420 to 0.900), substantial
    >>> alpha > 0.667, f"{alpha:.2f}", round(alpha, 1)
    (True, '0.74', 0.7)
    """

    value: float | None
    low: float | None = None
    high: float | None = None
    n: int = 0
    wording: str | None = None
    reason: str | None = None

    def __new__(cls, value: float | None, *args: object, **kwargs: object) -> Self:
        return super().__new__(cls, math.nan if value is None else value)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.value)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """How a notebook shows it."""
        printer.text(str(self))

    def __str__(self) -> str:
        if self.value is None:
            return f"undefined: {self.reason}"
        interval = "" if self.low is None else f" (95% interval {self.low:z.3f} to {self.high:z.3f})"
        return f"{self.value:z.3f}{interval}" + (f", {self.wording}" if self.wording else "")


def wording(value: float) -> str | None:
    """Landis and Koch's (1977) word for a coefficient's `value`, as it reads to two decimals.

    >>> [wording(value) for value in (-0.1, 0.2, 0.61, 0.95)]
    ['poor', 'slight', 'substantial', 'almost perfect']
    """
    if math.isnan(value):
        return None
    if round(value, 2) < 0:
        return "poor"
    return next((word for limit, word in _LANDIS_KOCH if round(value, 2) <= limit), "almost perfect")


def or_none(value: ArrayLike | None) -> float | None:
    """`value` as a plain number, or None where it is missing or undefined."""
    number = np.asarray(value, dtype=float).item()
    return number if math.isfinite(number) else None


def t_quantile(count: ArrayLike) -> Floats:
    """The multiple of a standard error that makes a 95% interval from `count` observations. NaN below two."""
    degrees = np.asarray(count, dtype=float) - 1
    few = np.interp(degrees, range(1, len(_T_TABLE) + 1), _T_TABLE, left=np.nan)
    quantile: Floats = np.where(degrees > len(_T_TABLE), np.polyval(_T_SERIES, 1 / np.maximum(degrees, 1)), few)
    return quantile


def share_interval(share: ArrayLike, variance: ArrayLike, count: ArrayLike) -> tuple[Floats, Floats]:
    """Wilson's interval for a share, at the sample size that gives it this variance.

    Unlike value ± error it stays between 0 and 1, and keeps a width where all `count` items came out alike.

    Args:
        share: From 0 to 1.
        variance: The share's sampling variance.
        count: The items that it rests on.
    """
    share, variance = np.clip(share, 0, 1), np.asarray(variance, dtype=float)
    spread = share * (1 - share)
    usable = (variance > 1e-15) & (spread > 1e-12)
    size = np.where(usable, spread / np.where(usable, variance, 1), count)
    padding = t_quantile(count) ** 2 / np.maximum(size, 1e-9)
    centre, reach = share + padding / 2, np.sqrt(padding * spread + padding**2 / 4)
    return np.clip((centre - reach) / (1 + padding), 0, share), np.clip((centre + reach) / (1 + padding), share, 1)


def coefficient_interval(
    observed: ArrayLike, expected: ArrayLike, variance: ArrayLike, count: ArrayLike, ceiling: ArrayLike = 1.0
) -> tuple[Floats, Floats]:
    """The interval of 1 − observed / expected disagreement.

    Args:
        observed: The disagreement found.
        expected: The disagreement that chance would give.
        variance: The coefficient's sampling variance.
        count: The items that it rests on.
        ceiling: The most disagreement that the labels' shares allow, which is little where one label prevails.
    """
    scale = np.asarray(ceiling, dtype=float) / expected
    low, high = share_interval(np.asarray(observed, dtype=float) / ceiling, variance / scale**2, count)
    value = 1 - np.asarray(observed, dtype=float) / expected
    return np.minimum(np.maximum(1 - high * scale, -1), value), np.maximum(1 - low * scale, value)
