"""A table's columns: where their header is, how many there may be, and finding one however its name is spelt."""

import re
from collections.abc import Collection, Iterable, Sequence
from statistics import median_high
from typing import Literal, NamedTuple, overload

import pandas as pd

from emolabel_config.emotions import label_key
from emolabel_config.errors import EmoLabelError
from emolabel_models.phrases import listed

SAMPLE_ROWS = 60
"""The header is among this many first rows."""
MAX_COLUMNS = 2000
MAX_CELLS = 10_000_000
"""Rows times columns, empty cells included. A larger file may have one for each of its bytes."""


class Header(NamedTuple):
    place: int
    """Counted from 0, blank rows included."""
    matches: int
    """How many of its cells are names that the caller expects."""
    width: int


def find_header(rows: Sequence[Sequence[str]], expected: Collection[str]) -> Header | None:
    """The row with most of the expected names, or else the first as wide as the data. None if all are blank.

    Args:
        rows: The table's first rows.
        expected: Names that the header may have.

    >>> find_header([["Survey, March"], [], ["id", "Text"], ["1", "Hello"]], ["text"])
    Header(place=2, matches=1, width=2)
    """
    keys = set(map(column_key, expected))
    candidates = []
    for place, row in enumerate(rows):
        if filled := [column for column, cell in enumerate(row) if cell.strip()]:
            candidates.append(Header(place, len(keys.intersection(map(column_key, row))), filled[-1] + 1))
    if not candidates:
        return None
    best = max(candidates, key=lambda header: header.matches)
    above = [header for header in candidates if header.place < best.place]
    # One expected name further down may be a mere cell, unless all that is above it looks like a title.
    under_title = all(header.width < max(2, best.width) for header in above) or above[-1].place < best.place - 1
    if best.matches > 1 or (best.matches and under_title):
        return best
    usual_width = median_high(header.width for header in candidates)
    return next(header for header in candidates if header.width >= usual_width)


def check_size(rows: int, columns: int, file_size: int, source: str) -> None:
    """Refuse, before it is built, a table that would take far more memory than its file.

    Args:
        rows: How many rows it would have.
        columns: How many columns.
        file_size: The file's length.
        source: The file's name, for the message.
    """
    if columns > MAX_COLUMNS:
        raise EmoLabelError(
            f"{source} has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Remove stray cells or fields, or give each vote a row of its own."
        )
    if rows * columns > max(MAX_CELLS, file_size):
        raise EmoLabelError(
            f"{source} spans {rows * columns:,} cells, most of them empty, and the limit is {MAX_CELLS:,}. "
            "Remove stray cells or fields, or give each vote a row of its own."
        )


def column_key(name: object) -> str:
    """What two spellings of one column name have in common.

    Args:
        name: A column's name.

    >>> column_key(" Lead-Time ") == column_key("lead_time") == column_key("leadTime")
    True
    """
    return re.sub(r"[\s_-]+", "", label_key(str(name)))


def column_named(table: pd.DataFrame | list[str], names: Iterable[str]) -> str | None:
    """The column with the first of these names, letter case and punctuation aside.

    Args:
        table: The table to look in, or its columns' names.
        names: The names to try, in order.
    """
    columns = table.columns.tolist() if isinstance(table, pd.DataFrame) else table
    by_key = {column_key(column): column for column in reversed(columns)}
    found = (name if name in columns else by_key.get(column_key(name)) for name in names)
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

    Args:
        table: The table to look in.
        wanted: The column's usual name, or the one that the user gave.
        synonyms: Its other names.
        option: How the user can name the column, for the message.
        required: Whether it is an error to find none, or several.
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
