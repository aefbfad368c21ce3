"""Timestamps and durations, as Label Studio, spreadsheets and people spell them."""

import re
import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_config.wording import label_key
from emolabel_models.votes.cells import NO_VALUE, Floats, factorize

_UNIT_SECONDS = {"": 1.0, "s": 1.0, "sec": 1.0, "secs": 1.0, "second": 1.0, "seconds": 1.0}
_UNIT_SECONDS |= {"ms": 0.001, "min": 60.0, "mins": 60.0, "minute": 60.0, "minutes": 60.0}
_NUMBER = re.compile(r"([-+]?[\d.,]*\d[.,]?(?:e[-+]?\d+)?)([a-z]*)")
_CLOCK = re.compile(r"(?:(\d+)days?,?)?(?:(\d+):)?(\d+):(\d\d(?:[.,]\d+)?)")
_GROUPED = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+(?![\d{mark}])") for mark in ".,"}
# As in "Tue Mar 05 10:11:12 PST 2024". One file has one zone, so the order does not depend on it.
_ZONE_BEFORE_YEAR = r" [A-Z]{3,4}(?= \d{4}$)"
_DAY_AND_MONTH = re.compile(r"(\d{1,2})[/.\- ](\d{1,2})[/.\- ]\d{2}")


def read_seconds(column: pd.Series) -> Floats:
    """Durations in seconds. A gap, a zero and a negative value are all NaN: none of them was timed.

    >>> read_seconds(pd.Series(["3,5", "", "1:05", "2 s"])).tolist()
    [3.5, nan, 65.0, 2.0]
    """
    if pd.api.types.is_timedelta64_dtype(column):
        column = column.dt.total_seconds()
    try:
        seconds = column.replace("", None).astype(float).to_numpy()
    except ValueError, TypeError:
        codes, texts = factorize(column)
        texts = [re.sub(r"[\s'’]", "", label_key(text)).replace("−", "-") for text in texts]
        decimal = _decimal_mark(texts, column.name)
        seconds = np.array([_seconds(text, decimal, column.name) for text in texts])[codes]
    return np.where(np.isfinite(seconds) & (seconds > 0), seconds, np.nan)


def _decimal_mark(texts: Sequence[str], column: object) -> str:
    numbers = [match[1] for text in texts if (match := _NUMBER.fullmatch(text))]
    for mark in ".,":
        if any(mark in number and not _GROUPED[mark].match(number) for number in numbers):
            return mark
    with_comma = [number for number in numbers if "," in number]
    if with_comma and not any("." in number for number in numbers):
        raise EmoLabelError(
            f"{column} has {with_comma[0]}, whose comma could mark decimals or thousands. "
            "Save the column with a decimal point and no thousands separator."
        )
    return "."


def _seconds(text: str, decimal: str, column: object) -> float:
    if text in NO_VALUE or text == "none":
        return np.nan
    if clock := _CLOCK.fullmatch(text):
        parts = (float((part or "0").replace(",", ".")) for part in clock.groups())
        return sum(part * size for part, size in zip(parts, (86400, 3600, 60, 1), strict=True))
    if (match := _NUMBER.fullmatch(text)) and match[2] in _UNIT_SECONDS:
        number, other = match[1], "," if decimal == "." else "."
        # In a column that mixes both marks, one that does not group thousands is a decimal mark.
        number = number.replace(other, "") if _GROUPED[other].match(number) else number
        if (number := number.replace(",", ".")).count(".") <= 1:
            return float(number) * _UNIT_SECONDS[match[2]]
    raise EmoLabelError(f"{column} has {text!r}, which is not a time in seconds. Correct it or leave it empty.")


def read_moments(column: pd.Series) -> list[Floats]:
    """Numbers that sort as the timestamps do, NaN for a gap.

    There are two readings where nothing tells whether 01/02/2024 begins with the day or the month.
    """
    codes, texts = factorize(column)
    written = pd.Series([None if text.strip().lower() in NO_VALUE else text.strip() for text in texts])
    known = int(written.notna().sum())
    numbers = pd.to_numeric(written.str.replace(",", ".") if known else written, errors="coerce")
    if numbers.notna().sum() == known:  # Unix time, or a spreadsheet's serial days.
        return [numbers.to_numpy(dtype=float)[codes]]
    moments = pd.to_datetime(written, format="ISO8601", utc=True, errors="coerce")
    other = written[moments.isna() & written.notna()].astype(str).str.replace(_ZONE_BEFORE_YEAR, "", regex=True)
    days = other.str.extract(f"^(?:[^\\W\\d]+\\.?,? )?{_DAY_AND_MONTH.pattern}").dropna().astype(int)
    orders = [dayfirst for dayfirst, month in ((False, 0), (True, 1)) if (days[month] <= 12).all()]
    if not orders:
        raise EmoLabelError(f"{column.name} mixes day-first and month-first dates. Write them as 2024-01-31.")
    readings = []
    for dayfirst in orders if len(days) else [False]:
        reading = _since_epoch(moments)
        reading[other.index] = _since_epoch(_parsed(other, dayfirst, column.name))
        readings.append(reading[codes])
    return readings


def _parsed(written: pd.Series, dayfirst: bool, column: object) -> pd.Series:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # pandas says when it cannot settle on one format.
        try:
            moments = pd.to_datetime(written, format="mixed", dayfirst=dayfirst, utc=True, errors="coerce")
        except ValueError as error:
            raise EmoLabelError(f"{column} cannot be read as dates ({error}). Use 2024-01-31 14:05.") from error
    if moments.isna().any():
        raise EmoLabelError(
            f"{column} has {written[moments.isna()].iloc[0]!r}, which is not a date. Write it as 2024-01-31 14:05."
        )
    return moments


def _since_epoch(moments: pd.Series) -> Floats:
    return np.array((moments - pd.Timestamp(0, tz="UTC")).dt.total_seconds(), dtype=np.float64)
