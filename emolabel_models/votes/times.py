"""Durations and timestamps as people spell them, and which of two annotations came later."""

import re

import numpy as np
import pandas as pd

from emolabel_config.emotions import label_key
from emolabel_config.errors import EmoLabelError
from emolabel_models.votes.cells import NO_VALUE, Codes, Floats, factorize

_THOUSANDS = r"[-+]?[1-9]\d{{0,2}}(?:\{0}\d{{3}})+(?![\d{0}])"
_DAY_AND_MONTH = r"^(?:[^\W\d]+\.?,? )?(\d{1,2})[/.\- ](\d{1,2})[/.\- ]\d{2}"
# As in "Tue Mar 05 10:11:12 PST 2024". One file has one zone, so the order does not depend on it.
_ZONE_BEFORE_YEAR = r" [A-Z]{3,4}(?= \d{4}$)"


def read_seconds(column: pd.Series) -> Floats:
    """Durations in seconds. A gap, a zero and a negative value are all NaN: none of them was timed.

    Args:
        column: Numbers, timedeltas or texts.

    >>> read_seconds(pd.Series(["3,5", "", "1:05", "2 s"])).tolist()
    [3.5, nan, 65.0, 2.0]
    """
    if pd.api.types.is_timedelta64_dtype(column):
        column = column.dt.total_seconds()
    try:
        seconds = column.replace("", None).astype(float).to_numpy()
    except ValueError, TypeError, OverflowError:
        codes, texts = factorize(column)
        written = [re.sub(r"(?<=\d)[\s'’](?=\d)", "", label_key(text)).replace("−", "-") for text in texts]
        seconds = np.array([_seconds(text, column.name) for text in _with_decimal_point(written, column.name)])[codes]
    return np.where(np.isfinite(seconds) & (seconds > 0), seconds, np.nan)


def time_order(table: pd.DataFrame, rows: Codes, columns: tuple[str, ...], groups: Codes | None = None) -> Codes:
    """The order of some annotations by group, then by time, then by id and position.

    Args:
        table: The long table.
        rows: The places in it of the annotations.
        columns: Columns of timestamps. The first that is filled counts.
        groups: A group for each of `rows`.
    """
    present = [column for column in columns if column in table]
    readings = np.full((2, len(rows)), np.nan)
    for column in present:
        readings = np.where(np.isnan(readings), read_moments(table[column])[:, rows], readings)
    ids = np.zeros(len(rows))
    if "annotation_id" in table:
        ids = pd.to_numeric(table["annotation_id"].iloc[rows].astype(str), errors="coerce").to_numpy(dtype=float)
    grouping = [] if groups is None else [groups]
    month_first, day_first = (np.lexsort([ids, each, *grouping]) for each in np.nan_to_num(readings, nan=-np.inf))
    if len(unsure := np.flatnonzero(month_first != day_first)):
        raise EmoLabelError(
            f"The order of the answers depends on whether {table[present[0]].iloc[rows[month_first[unsure[0]]]]} "
            f"in {present[0]} begins with the day or the month. Write the dates as 2024-01-31."
        )
    return month_first


def _with_decimal_point(texts: list[str], column: object) -> list[str]:
    """The decimal mark is the one that somewhere in the column cannot be grouping thousands."""
    grouped = {mark: re.compile(_THOUSANDS.format(mark)) for mark in ".,"}
    used = {mark: [text for text in texts if mark in text and text not in NO_VALUE] for mark in ".,"}
    decimal = [mark for mark in ".," if not all(map(grouped[mark].match, used[mark]))]
    if used[","] and not used["."] and not decimal:
        raise EmoLabelError(
            f"{column} has {used[','][0]}, whose comma could mark decimals or thousands. "
            "Save the column with a decimal point and no thousands separator."
        )
    other = "." if decimal == [","] else ","
    texts = [text.replace(other, "") if grouped[other].match(text) else text for text in texts]
    return [re.sub(r",(?=\d)", ".", text) for text in texts]


def _seconds(text: str, column: object) -> float:
    if text in NO_VALUE or text == "none":
        return np.nan
    try:
        if re.fullmatch(r"[-+.\de]+|[-+]?inf(inity)?", text):
            return float(text)
        spelt = f"0:{text}" if text.count(":") == 1 else re.sub(r"(sec|min)s$", r"\1", text)
        return pd.Timedelta(spelt).total_seconds()
    except ValueError, OverflowError:
        raise EmoLabelError(
            f"{column} has {text[:40]!r}, which is not a time in seconds. Correct it or leave it empty."
        ) from None


def read_moments(column: pd.Series) -> Floats:
    """Two rows of numbers that sort as the timestamps do: with 01/02/2024 read month first, and day first."""
    if pd.api.types.is_datetime64_any_dtype(column):
        return np.tile(_since_epoch(pd.to_datetime(column, utc=True)), (2, 1))
    codes, texts = factorize(column)
    written = pd.Series([None if text.strip().lower() in NO_VALUE else text.strip() for text in texts], dtype=str)
    numbers = pd.to_numeric(written.str.replace(",", "."), errors="coerce")  # Unix time, or a spreadsheet's days.
    if numbers.count() == written.count():
        return np.tile(np.array(numbers, dtype=np.float64)[codes], (2, 1))
    written = written.str.replace(_ZONE_BEFORE_YEAR, "", regex=True)
    iso = pd.to_datetime(written, format="ISO8601", utc=True, errors="coerce")
    other = written[iso.isna()].dropna()
    parts = other.str.extract(_DAY_AND_MONTH).dropna().astype(int)
    # pandas settles the order cell by cell, while a 13 anywhere settles it for the column.
    orders = [dayfirst for dayfirst, month in ((False, 0), (True, 1)) if (parts[month] <= 12).all()]
    if not orders:
        raise EmoLabelError(f"{column.name} mixes day-first and month-first dates. Write them as 2024-01-31.")
    readings = np.tile(_since_epoch(iso), (2, 1))
    for reading, dayfirst in zip(readings, (orders[0], orders[-1] and len(parts) > 0), strict=True):
        moments = pd.to_datetime(other, format="mixed", dayfirst=dayfirst, utc=True, errors="coerce")
        if moments.isna().any():
            cell = other[moments.isna()].iloc[0]
            raise EmoLabelError(f"{column.name} has {cell[:40]!r}, which is not a date. Write it as 2024-01-31 14:05.")
        reading[other.index] = _since_epoch(moments)
    return readings[:, codes]


def _since_epoch(moments: pd.Series) -> Floats:
    return np.array((moments - pd.Timestamp(0, tz="UTC").as_unit("s")).dt.total_seconds(), dtype=np.float64)
