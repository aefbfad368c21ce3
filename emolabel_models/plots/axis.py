"""Numbers as a chart writes them, and axes that hold every value."""

import math
import time
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

type Floats = NDArray[np.float64]

_MOST_STEPS = 5
_OVERHANG = 0.35
"""An axis goes on past its last tick by up to this much of a step, and not to another."""
_HOUR, _DAY = 3600, 86400
_TIME_STEPS = (60, 300, 900, 1800, *(_HOUR * each for each in (1, 3, 6, 12)), *(_DAY * each for each in (1, 2, 4, 7)))


def number(value: float | None, form: str = ".2f") -> str:
    """A `value` in this `form`, with a true minus sign, or a dash where there is none.

    >>> number(-0.25), number(-0.001), number(None), number(1200.0, ",")
    ('−0.25', '0.00', '–', '1,200')
    """
    if value is None or pd.isna(value):
        return "–"
    sign, form = "+" * form.startswith("+"), form.lstrip("+z")
    return format(float(value), f"{sign}z{',.0f' if form == ',' else form}").replace("-", "−")


class Axis(NamedTuple):
    low: float
    high: float
    ticks: dict[float, str]

    @classmethod
    def covering(cls, *values: ArrayLike, form: str) -> Self:
        """An axis that holds all the `values`, with round ticks. `form` is how they are written.

        >>> list(Axis.covering([0, -0.215, 0.1], form="+.1%").ticks.values())
        ['−20%', '−10%', '0%', '10%']
        """
        known = np.concatenate([np.asarray(each, dtype=float).ravel() for each in values])
        known = known[np.isfinite(known)]
        low, high = (known.min(), known.max()) if len(known) else (0, 1)
        high += low == high
        least = max((high - low) / (_MOST_STEPS + 2 * _OVERHANG), form in (",", ",.0f", ".0f"))
        unit = 10.0 ** math.floor(math.log10(least))
        step = next(unit * each for each in (1, 2, 5, 10) if unit * each >= least * (1 - 1e-9))
        places = step * np.arange(math.floor(low / step + _OVERHANG), math.ceil(high / step - _OVERHANG) + 1)
        is_share = form.endswith("%")
        decimals = max(0, -math.floor(math.log10(step) + 1e-9) - 2 * is_share)
        ticks = {place: number(place, f",.{decimals}{'%' if is_share else 'f'}") for place in places.tolist()}
        # A value that overhangs gets a margin, so that it does not look cut off.
        start = low - step / 20 if low < places[0] - 1e-9 * step else places[0]
        return cls(start, high + step / 20 if high > places[-1] + 1e-9 * step else places[-1], ticks)

    @classmethod
    def along(cls, values: pd.Series) -> tuple[Self, Floats]:
        """The axis for numbers, times or names, and where each of the `values` lies on it."""
        if pd.api.types.is_datetime64_any_dtype(values):
            seconds = (values.dt.tz_localize(None) - pd.Timestamp(0)).dt.total_seconds().to_numpy()
            return cls._of_times(seconds.min(), seconds.max()), seconds
        if pd.api.types.is_numeric_dtype(values):
            places = values.to_numpy(float)
            return cls.covering(places, form="," if (places % 1 == 0).all() else ".2f"), places
        codes, names = pd.factorize(values)
        ticks = {float(code): str(names[code]) for code in range(0, len(names), math.ceil(len(names) / _MOST_STEPS))}
        return cls(-0.3, len(names) - 0.7, ticks), codes.astype(float)

    @classmethod
    def _of_times(cls, first: float, last: float) -> Self:
        least = (last - first) / 4
        step = next((each for each in _TIME_STEPS if each >= least), 7 * _DAY * math.ceil(least / 7 / _DAY))
        places = np.arange(first - first % min(step, _DAY), last + 1e-3, step)
        form = "%b %Y" if step > 90 * _DAY else "%d %b" if step >= _DAY else "%a %H:%M" if step > _HOUR else "%H:%M"
        ticks = {float(place): time.strftime(form, time.gmtime(place)).removeprefix("0") for place in places}
        return cls(min(ticks), max(last, min(ticks) + 60), ticks)

    def percent(self, value: ArrayLike) -> Floats:
        """How far along the axis each `value` lies, from 0 to 100."""
        along: Floats = np.round(100 * (np.asarray(value, dtype=float) - self.low) / (self.high - self.low), 2)
        return along
