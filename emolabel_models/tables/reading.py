"""One reader for every table that a user gives."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_models.phrases import listed
from emolabel_models.tables.delimited import delimited_cells, find_dialect, too_many_cells
from emolabel_models.tables.files import FilePath, read_bytes, read_text
from emolabel_models.tables.formulas import may_hold_guards, unguard
from emolabel_models.tables.header import Header
from emolabel_models.tables.records import RECORD_SUFFIXES, records_table
from emolabel_models.tables.workbook import WORKBOOK_SUFFIXES, workbook_cells


def read_table(path: FilePath, expected: Sequence[str] = (), headerless: bool = False) -> pd.DataFrame:
    """A CSV, TSV, JSON Lines or workbook file as a table of strings, indexed by the row's number in the file.

    Titles and blank rows are left out, a blank cell is "", and `NA` is text. `expected` holds names that the
    header may have, which help to find it. With `headerless`, a file that has none of them has no header, and
    its columns take those names in order. `attrs["notes"]` names any sheets like the one that was read.
    """
    (name, table), *others = read_sheets(path, expected, headerless).items()
    if others:
        table.attrs["notes"] = [f"Only the sheet {name} of {Path(path).name} is read, and not {listed(dict(others))}."]
    return table


def read_sheets(path: FilePath, expected: Sequence[str] = (), headerless: bool = False) -> dict[str, pd.DataFrame]:
    """By name, each sheet that holds such a table. A file that is no workbook has one, with no name."""
    source, suffix = str(path), Path(path).suffix.lower()
    if suffix in RECORD_SUFFIXES:
        tables = {"": records_table(read_text(path), source)}
    else:
        is_workbook = suffix in WORKBOOK_SUFFIXES
        sheets = workbook_cells(read_bytes(path), expected, source) if is_workbook else _text_cells(path, expected)
        tables = {name: _below_header(*found, expected if headerless else (), source) for name, found in sheets.items()}
    if all(table.columns.empty for table in tables.values()):
        raise EmoLabelError(f"{source} is empty.")
    for table in tables.values():
        table.attrs["source"] = source
    return tables


def _text_cells(path: FilePath, expected: Sequence[str]) -> dict[str, tuple[pd.DataFrame, Header]]:
    text = read_text(path)
    if (dialect := find_dialect(text, expected)) is None:
        return {}
    cells = delimited_cells(text, dialect, str(path))
    if may_hold_guards(text):
        cells = cells.map(unguard)
    # A cell past the header's last separator is the tail of a cell that was cut at a separator.
    header_cells = len(dialect.rows[dialect.header.place])
    tails = cells.loc[dialect.header.place :].iloc[:, header_cells:]
    if (rows := tails.index[~_blank_rows(tails)]).size:
        raise too_many_cells(str(path), rows[0] + 1)
    return {"": (cells if header_cells == 1 else _filled_rows(cells.iloc[:, :header_cells]), dialect.header)}


def _below_header(cells: pd.DataFrame, header: Header, default_names: Sequence[str], source: str) -> pd.DataFrame:
    if default_names and not header.matches:
        body, names = cells.loc[header.place :], [*default_names, *[""] * cells.shape[1]]
    else:
        body, names = cells.loc[header.place + 1 :], [str(name).strip() for name in cells.loc[header.place]]
        body = _without_copies(body, list(cells.loc[header.place])) if header.width > 1 else body
    kept = [place for place in range(body.shape[1]) if names[place] or not _blank_rows(body[[place]]).all()]
    columns = [names[place] or f"column_{place + 1}" for place in kept]
    if repeated := [name for name, count in Counter(columns).items() if count > 1]:
        raise EmoLabelError(f"{source} has more than one column named {repeated[0]}. Rename one.")
    return body[kept].set_axis(columns, axis="columns").set_axis(body.index + 1)


def _without_copies(body: pd.DataFrame, header: Sequence[object]) -> pd.DataFrame:
    """Files that were pasted together keep each one's header."""
    copies = body
    for place, name in enumerate(header):
        copies = copies[np.asarray(copies[place], dtype=object) == name]
    return body.drop(index=copies.index) if len(copies) else body


def _filled_rows(cells: pd.DataFrame) -> pd.DataFrame:
    blank = _blank_rows(cells)
    return cells[~blank] if blank.any() else cells


def _blank_rows(cells: pd.DataFrame) -> np.ndarray[tuple[int], np.dtype[np.bool]]:
    blank = np.ones(len(cells), dtype=bool)
    for _, column in cells.items():
        # Only rows that are blank so far are looked at, which in most tables is none after the first column.
        values = np.asarray(column, dtype=object)[blank]
        blank[blank] = ~np.fromiter(map(bool, map(str.strip, values)), dtype=bool, count=len(values))
    return blank
