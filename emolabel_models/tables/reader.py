"""One reader for every table that a user gives: `read_table`, or `read_texts` for the texts to be labelled."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_models import phrases
from emolabel_models.files import FilePath, read_bytes, read_text, split_lines
from emolabel_models.phrases import listed
from emolabel_models.tables.columns import Header, find_column
from emolabel_models.tables.delimited import delimited_cells, find_dialect
from emolabel_models.tables.records import RECORD_SUFFIXES, records_table
from emolabel_models.tables.workbook import WORKBOOK_SUFFIXES, workbook_cells

TEXT_COLUMNS = (
    *("text", "texts", "sentence", "sentences", "utterance", "tweet", "comment", "review", "message"),
    *("content", "body", "post", "feedback", "headline"),
)


def read_table(path: FilePath, expected: Sequence[str] = (), headerless: bool = False) -> pd.DataFrame:
    """A file as a table of strings, indexed by the row's number in the file.

    Titles and blank rows are left out, a blank cell is "", and `NA` is text. `attrs["notes"]` names any sheets
    like the one that was read.

    Args:
        path: A CSV, TSV, JSON Lines or JSON file, or a workbook.
        expected: Names that the header may have, which help to find it.
        headerless: A file that has none of those names has no header, and its columns take them in order.
    """
    (name, table), *others = read_sheets(path, expected, headerless).items()
    if others:
        table.attrs["notes"] = [f"Only the sheet {name} of {Path(path).name} is read, and not {listed(dict(others))}."]
    return table


def read_sheets(path: FilePath, expected: Sequence[str] = (), headerless: bool = False) -> dict[str, pd.DataFrame]:
    """By name, each sheet that holds such a table. A file that is no workbook has one, with no name.

    Args:
        path: As for `read_table`.
        expected: Likewise.
        headerless: Likewise.
    """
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


def read_texts(path: FilePath, column: str | None = None, option: str | None = None) -> tuple[pd.DataFrame, str]:
    """A table of texts, and the name of the column that holds them.

    Args:
        path: Any table. A `.txt` file is one text a line, unless it has a header.
        column: The texts' column, where it has no usual name.
        option: How the user names that column, for the message. By default, with `text_column`.
    """
    expected = (column,) if column else TEXT_COLUMNS
    if Path(path).suffix.lower() in (".txt", "") and column is None:
        text = read_text(path)
        if text.strip() and not _has_header(text):
            lines = {number: line for number, line in enumerate(split_lines(text), start=1) if line.strip()}
            return pd.DataFrame({"text": lines}, dtype=str), "text"
    table = read_table(path, expected)
    return table, find_column(table, expected[0], expected[1:], option or phrases.option("text_column"))


def _has_header(text: str) -> bool:
    """Among plain lines a title cannot be told from a text, so a header is first or heads regular columns."""
    first_line = find_dialect(split_lines(text.lstrip()[:10_000])[0], TEXT_COLUMNS)
    if first_line and first_line.header.matches:
        return True
    dialect = find_dialect(text, TEXT_COLUMNS)
    if dialect is None or not dialect.header.matches or dialect.header.width == 1:
        return False
    return dialect.regularity == 1 and len(dialect.rows) > dialect.header.place + 1


def _text_cells(path: FilePath, expected: Sequence[str]) -> dict[str, tuple[pd.DataFrame, Header]]:
    text = read_text(path)
    dialect = find_dialect(text, expected)
    return {"": (delimited_cells(text, dialect, str(path)), dialect.header)} if dialect else {}


def _below_header(cells: pd.DataFrame, header: Header, default_names: Sequence[str], source: str) -> pd.DataFrame:
    if default_names and not header.matches:
        body, names = cells.loc[header.place :], [*default_names, *[""] * cells.shape[1]]
    else:
        body, names = cells.loc[header.place + 1 :], list(map(str, cells.loc[header.place]))
    values = [np.asarray(column, dtype=object) for _, column in body.items()]
    if len(values) > 1 and len(idle := _idle_rows(values, names)):
        body = body.drop(index=body.index[idle])
    kept = [place for place, column in enumerate(values) if names[place].strip() or any(map(str.strip, column))]
    columns = [names[place].strip() or f"column_{place + 1}" for place in kept]
    if repeated := [name for name, count in Counter(columns).items() if count > 1]:
        raise EmoLabelError(f"{source} has more than one column named {repeated[0]}. Rename one.")
    return body[kept].set_axis(columns, axis="columns").set_axis(body.index + 1)


def _idle_rows(columns: Sequence[np.ndarray], header: Sequence[str]) -> np.ndarray:
    """Blank rows, and the copies of the header in files that were pasted together."""
    # One look at the different cells of a narrow column clears most tables.
    firsts = [set(column[:100]) for column in columns]
    narrow = min(range(len(columns)), key=lambda place: ("" in firsts[place], len(firsts[place])))
    if all(cell.strip() and cell != header[narrow] for cell in set(columns[narrow].tolist())):
        return np.arange(0)
    blank = copies = np.arange(len(columns[0]))
    for column, name in zip(columns, header, strict=False):
        # Only rows that are idle so far are looked at, which in most tables is none after the first column.
        blank = blank[~np.fromiter(map(bool, map(str.strip, column[blank])), dtype=bool, count=len(blank))]
        copies = copies[column[copies] == name]
    return np.union1d(blank, copies)
