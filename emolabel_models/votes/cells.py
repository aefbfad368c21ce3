"""Columns as integer codes, so that text is handled once for each distinct value and not once a row."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from emolabel_config.emotions import label_key

Codes = NDArray[np.intp]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

MISSING = -1
_SPREADSHEET_ERRORS = {"#div/0!", "#name?", "#null!", "#num!", "#ref!", "#value!"}
NO_VALUE = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "-", "–", "—", "."} | _SPREADSHEET_ERRORS)
"""How R, spreadsheets and people mark a gap, in lower case."""
YES, NO = frozenset({"true", "yes", "1", "1.0", "x"}), frozenset({"false", "no", "0", "0.0"})
# Where a column is known to hold marks, also as databases write them, and spreadsheets in other languages.
MARKED = YES | {"y", "t", "ja", "oui", "sí", "si", "sim", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"}
UNMARKED = NO | NO_VALUE | {"n", "f", "nein", "nee", "non", "não", "falsch", "faux", "falso", "onwaar"}


def as_text(value: object) -> str:
    """A cell as the text that a CSV would hold.

    >>> [as_text(value) for value in (3.0, None, ["joy"], "NA")]
    ['3', '', '["joy"]', 'NA']
    """
    if isinstance(value, str):
        return value
    if value is None or isinstance(value, int):
        return "" if value is None else str(value)
    if isinstance(value, np.ndarray | set | frozenset):
        value = sorted(map(as_text, value))
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is pd.NA or value != value else str(value)


def factorize(column: pd.Series) -> tuple[Codes, list[str]]:
    """Each row's code, and the text of each code. An empty cell is the text ""."""
    if column.dtype == object or getattr(column.dtype, "storage", None) == "python":
        codes, distinct = _factorize_objects(np.asarray(column))
    else:
        codes, distinct = pd.factorize(column.array)
    texts = distinct.tolist()
    if not isinstance(column.dtype, pd.StringDtype):
        texts = list(map(str if pd.api.types.is_integer_dtype(column) else as_text, texts))
    if len(codes) and codes.min() == MISSING:
        return np.where(codes == MISSING, len(texts), codes), [*texts, ""]
    return codes, texts


def _factorize_objects(values: NDArray[np.object_]) -> tuple[Codes, Any]:
    # Readers reuse one object for equal cells, and addresses are hashed five times as fast as strings.
    addresses = np.frombuffer(values.tobytes(), dtype=np.intp)
    new_run = np.append(True, addresses[1:] != addresses[:-1])[: len(values)]
    # An item's rows usually stand together. Levels have runs too, but their few values keep coming back.
    first = addresses[:1000][new_run[:1000]]
    if 2 * np.count_nonzero(new_run) < len(values) and 2 * len(np.unique(first)) > len(first):
        starts = np.flatnonzero(new_run)
        codes, distinct = _factorize_hashable(values[starts])
        return np.repeat(codes, np.diff(starts, append=len(values))), distinct
    same_object, objects = pd.factorize(addresses, size_hint=1024)
    example = np.empty(len(objects), dtype=np.intp)
    example[same_object] = np.arange(len(values))
    codes, distinct = _factorize_hashable(values[example])
    return codes[same_object], distinct


def _factorize_hashable(values: NDArray[np.object_]) -> tuple[Codes, Any]:
    try:
        return pd.factorize(values)
    except TypeError:  # Lists cannot be hashed.
        return pd.factorize(np.array(list(map(as_text, values)), dtype=object))


def map_cells(column: pd.Series, convert: Callable[[str], object], dtype: type = object) -> NDArray[np.generic]:
    """Convert each row's text, calling `convert` once for each distinct value."""
    codes, texts = factorize(column)
    converted: NDArray[np.generic] = np.array([convert(text) for text in texts], dtype=dtype)
    return np.asarray(converted[codes])


def cell_texts(column: pd.Series) -> pd.Series:
    return pd.Series(map_cells(column, str), index=column.index, dtype=str)


def identifier(text: str) -> str:
    """An id without what typing and spreadsheets add to it.

    >>> identifier(" 17.0 "), identifier("v1.0")
    ('17', 'v1.0')
    """
    text = text.strip()
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text


def name_key(name: str) -> str:
    """What two spellings of a person's name, or of a scale's, have in common."""
    return label_key(name).rstrip(".")


def code_names(column: pd.Series, key: Callable[[str], str] | None = None) -> tuple[Codes, list[str]]:
    """Codes and names for a column of ids. Spellings with one `key` share a code, and a blank is MISSING."""
    codes, texts = factorize(column)
    if key is None and "" not in texts and _are_tidy(texts):
        return codes, texts
    names = [identifier(text) for text in texts]
    keys = [key(name) for name in names] if key else names
    merged, _ = pd.factorize(np.array([key or None for key in keys], dtype=object))
    kept, first = np.unique(merged, return_index=True)
    if len(kept) == len(names) and MISSING not in kept:
        return codes, names
    return merged[codes], [names[place] for place in first[kept != MISSING].tolist()]


def _are_tidy(texts: list[str]) -> bool:
    return list(map(str.strip, texts)) == texts and ".0\n" not in "\n".join([*texts, ""])


def renumber(codes: Codes, names: Sequence[str]) -> tuple[Codes, list[str]]:
    """Drop the names that no code uses."""
    used = np.bincount(codes, minlength=len(names)) > 0
    if used.all():
        return codes, list(names)
    return (np.cumsum(used) - 1)[codes], [names[place] for place in np.flatnonzero(used).tolist()]


def named(codes: Codes, names: Sequence[str]) -> NDArray[np.object_]:
    """The name of each code, and "" for MISSING."""
    return np.asarray(np.array([*names, ""], dtype=object)[codes])


def totals(groups: Codes, values: ArrayLike | None = None, size: int = 0) -> Floats:
    """The sum of the values in each group, or its number of rows."""
    return np.bincount(groups, None if values is None else np.asarray(values), size).astype(np.float64, copy=False)


def medians(groups: Codes, values: Floats, size: int) -> Floats:
    """The median of the values in each of `size` groups, gaps aside."""
    keys = pd.CategoricalIndex(pd.Categorical.from_codes(groups, pd.RangeIndex(size)))
    return np.asarray(pd.Series(values).groupby(keys, observed=False).median(), dtype=np.float64)


def occurrences(keys: Codes) -> tuple[Codes, Codes]:
    """The distinct keys in order, and how often each occurs."""
    if keys.max(initial=0) > 4 * len(keys):
        return np.unique(keys, return_counts=True)
    counts = np.bincount(keys)  # Faster than sorting, where the keys lie close together.
    distinct = np.flatnonzero(counts > 0)
    return distinct, counts[distinct]


def ratio(numerator: Floats, denominator: Floats) -> Floats:
    """The quotient, and NaN where there is nothing to divide by."""
    return numerator / np.where(denominator > 0, denominator, np.nan)
