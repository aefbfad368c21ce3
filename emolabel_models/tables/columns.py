"""Finding a column by its name, however that is spelt."""

import re
from collections.abc import Iterable
from typing import Literal, overload

import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_config.wording import label_key
from emolabel_models.phrases import listed


def column_key(name: object) -> str:
    """What two spellings of one column name have in common.

    >>> column_key(" Lead-Time ") == column_key("lead_time") == column_key("leadTime")
    True
    """
    return re.sub(r"[\s_-]+", "", label_key(str(name)))


def column_named(table: pd.DataFrame, names: Iterable[str]) -> str | None:
    """The column with the first of these names, letter case and punctuation aside."""
    by_key = {column_key(column): column for column in reversed(table.columns)}
    found = (name if name in table.columns else by_key.get(column_key(name)) for name in names)
    return next((column for column in found if column is not None), None)


@overload
def find_column(
    table: pd.DataFrame,
    wanted: str,
    synonyms: Iterable[str] = (),
    option: str | None = None,
    required: Literal[True] = True,
) -> str: ...
@overload
def find_column(
    table: pd.DataFrame,
    wanted: str,
    synonyms: Iterable[str] = (),
    option: str | None = None,
    *,
    required: bool,
) -> str | None: ...
def find_column(
    table: pd.DataFrame,
    wanted: str,
    synonyms: Iterable[str] = (),
    option: str | None = None,
    required: bool = True,
) -> str | None:
    """The column named `wanted`, or else the only one with a name among `synonyms`.

    `option` is the flag with which the user can name the column, for the error message.
    """
    if wanted in table.columns:
        return wanted
    source = table.attrs.get("source", "The table")
    fix = f"Name it with {option}." if option else f"Name the column {wanted}."
    for names in ([wanted], synonyms):
        keys = set(map(column_key, names))
        found = [str(column) for column in table.columns if column_key(column) in keys]
        if len(found) == 1:
            return found[0]
        if found and required:
            raise EmoLabelError(f"{source} has several columns that could be {wanted} ({', '.join(found)}). {fix}")
    if not required:
        return None
    raise EmoLabelError(f"{source} has no {wanted} column (found: {listed(table.columns, 20)}). {fix}")
