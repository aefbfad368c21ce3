"""CSV and TSV: a file's cells whatever its separator, and the apostrophe that keeps a cell from being a formula."""

import csv
import io
import re
from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_models.files import split_lines as split_lines
from emolabel_models.tables.columns import MAX_COLUMNS, SAMPLE_ROWS, Header, check_size, find_header

_SAMPLE_CHARACTERS = 2_000_000
# Leading apostrophes count, so that removing one always gives back the text that was written.
_FORMULA = re.compile(r"'*(?![-+]?(?:[0-9]*\.)?[0-9]+(?:[eE][-+]?[0-9]+)?\Z)[-=+@\t\r]")
# Equal cells share one string. Plain `str` would mean Arrow where that is installed, which copies each.
_SHARED_STRINGS = pd.StringDtype("python", na_value=float("nan"))

# The module's own limit, 128 kB a cell, is below the length of real documents.
csv.field_size_limit(2**31 - 1)


class Dialect(NamedTuple):
    separator: str
    header: Header
    rows: list[list[str]]

    @property
    def regularity(self) -> float:
        """The share of rows that are as long as the header."""
        lengths = [len(row) for row in self.rows[self.header.place :] if row]
        return lengths.count(lengths[0]) / len(lengths)


def find_dialect(text: str, expected: Collection[str]) -> Dialect | None:
    """The separator that gives the expected names, or else the most regular rows. None for a blank file.

    `csv.Sniffer` cannot do this: a title above the header misleads it in half of real tables.

    Args:
        text: The file's text.
        expected: Names that the header may have.
    """
    dialects, excel_hint = [], re.match(r'"?sep=([^"\r\n])"?[\r\n]', text, re.IGNORECASE)
    for separator in excel_hint[1] if excel_hint else "\t,;|":
        rows = csv.reader(io.StringIO(text[:_SAMPLE_CHARACTERS], newline=""), delimiter=separator)
        sample = list(islice(rows, SAMPLE_ROWS))
        if header := find_header([row[: MAX_COLUMNS + 1] for row in sample], expected):
            dialects.append(Dialect(separator, header, sample))
    return max(dialects, key=_plausibility, default=None)


def delimited_cells(text: str, dialect: Dialect, source: str) -> pd.DataFrame:
    """The rows of the file, titles too, by their place in it and under numbered columns.

    Args:
        text: The file's text.
        dialect: What `find_dialect` found in it.
        source: The file's name, for messages.
    """
    if "\0" in text:
        raise EmoLabelError(f"{source} holds NUL bytes, so it is not a text table. Save it as UTF-8 CSV.")
    is_list = len(dialect.rows[dialect.header.place]) == 1
    cells = _single_column(text) if is_list else _columns(text, dialect, source)
    return cells.map(unguard) if re.search(r"'[-=+@\t\r]", text) else cells


def guard(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run. Numbers stay as they are.

    Args:
        text: A cell.

    >>> guard("=1+1"), guard("-0.5")
    ("'=1+1", '-0.5')
    """
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(cell: str) -> str:
    """The text that `guard` made this `cell` from. Label Studio and spreadsheets keep the apostrophe."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def _plausibility(dialect: Dialect) -> tuple[int, bool, float, int]:
    return dialect.header.matches, dialect.header.width > 1, dialect.regularity, dialect.header.width


def _columns(text: str, dialect: Dialect, source: str) -> pd.DataFrame:
    header, width = dialect.rows[dialect.header.place], max(map(len, dialect.rows))
    content = text.encode()
    lines = max(np.count_nonzero(np.frombuffer(content, np.uint8) == end) for end in b"\r\n")
    check_size(int(lines), width, len(content), source)
    padded = all(cell.startswith(" ") for cell in header[1 : dialect.header.width])  # As people type it.
    broken_line = _broken_quote_line(content, dialect.separator, padded)
    if broken_line and dialect.separator != "\t":  # Many programs write TSV with no quoting at all.
        raise EmoLabelError(
            f"{source} has a stray quote at line {broken_line}. "
            "Put that cell in quotes and double the quotes inside it, or save the file from a spreadsheet."
        )
    try:
        cells = pd.read_csv(
            io.BytesIO(content),
            sep=dialect.separator,
            names=range(width + 1),
            dtype=_SHARED_STRINGS,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=padded,
            quoting=csv.QUOTE_NONE if broken_line else csv.QUOTE_MINIMAL,
        )
    except pd.errors.ParserError as error:
        row = re.search(r"in line (\d+)", str(error))
        raise _too_many_cells(source, row[1] if row else "?") from error
    # A cell past the header's last separator is the tail of a cell that was cut at a separator.
    for _, tails in cells.iloc[dialect.header.place :, len(header) :].items():
        if "".join(np.asarray(tails).tolist()).strip():
            raise _too_many_cells(source, tails.index[tails.str.strip() != ""][0] + 1)
    return cells.iloc[:, : len(header)]


def _too_many_cells(source: str, row: object) -> EmoLabelError:
    return EmoLabelError(
        f"Row {row} of {source} has more cells than the header. Put any cell that holds the separator in quotes."
    )


def _single_column(text: str) -> pd.DataFrame:
    """With one column nothing separates, so a comma is part of the text whether quoted or not."""
    if _broken_quote_line(text.encode(), "\0", padded=False):
        cells = {place: line for place, line in enumerate(split_lines(text)) if line.strip()}
    else:
        rows = csv.reader(io.StringIO(text, newline=""), delimiter="\0")
        # An empty line is no row, but `""` is a row with an empty text.
        cells = {place: row[0] for place, row in enumerate(rows) if row and not row[0].isspace()}
    return pd.DataFrame({0: list(cells.values())}, index=list(cells), dtype=str)


def _quotes_pair_up(content: bytes, separator: str) -> bool:
    """Whether every quote opens a cell, closes one or is doubled. This takes a tenth of the time of parsing."""
    characters = np.frombuffer(b"\n%b\n" % content, np.uint8)
    quotes = np.flatnonzero(characters == ord('"'))
    is_edge = np.isin(np.arange(256), list(map(ord, f'{separator}"\r\n'))) & (np.arange(256) < 128)
    before, after = characters[quotes[::2] - 1], characters[quotes[1::2] + 1]
    return len(before) == len(after) and bool(is_edge[before].all() and is_edge[after].all())


def _broken_quote_line(content: bytes, separator: str, padded: bool) -> int | None:
    """pandas reads on past a stray quote, and would silently join the rows that follow into one cell."""
    if b'"' not in content or _quotes_pair_up(content, separator):
        return None
    lines = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", newline="")
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=True)
    last_good_line = 0
    try:
        for _ in rows:
            last_good_line = rows.line_num
    except csv.Error:
        return last_good_line + 1
    return None
