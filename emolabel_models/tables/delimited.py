"""The cells of a CSV or TSV file, whatever its separator."""

import csv
import io
import re
from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_models.tables.header import SAMPLE_ROWS, Header, find_header

_SEPARATORS = "\t,;|"
_SAMPLE_CHARACTERS = 2_000_000
_EXCEL_HINT = re.compile(r'"?sep=(.)"?(?=[\r\n])', re.IGNORECASE)
# Equal cells share one string. Plain `str` would mean Arrow where that is installed, which copies each.
_SHARED_STRINGS = pd.StringDtype("python", na_value=float("nan"))

# The module's own limit, 128 kB a cell, is below the length of real documents.
csv.field_size_limit(2**31 - 1)


class Dialect(NamedTuple):
    separator: str
    header: Header
    rows: list[list[str]]

    @property
    def is_padded(self) -> bool:
        """Whether a space follows each separator, as people type it."""
        return all(cell.startswith(" ") for cell in self.rows[self.header.place][1 : self.header.width])

    @property
    def regularity(self) -> float:
        lengths = [len(row) for row in self.rows[self.header.place :] if row]
        return lengths.count(lengths[0]) / len(lengths)


def find_dialect(text: str, expected: Collection[str]) -> Dialect | None:
    """The separator that gives the expected names, or else the most regular rows. None for a blank file."""
    separators, sample = _SEPARATORS, text[:_SAMPLE_CHARACTERS]
    if hint := _EXCEL_HINT.match(sample):
        separators, sample = hint[1], sample[hint.end() :]
    dialects = []
    for separator in separators:
        rows = list(islice(csv.reader(io.StringIO(sample, newline=""), delimiter=separator), SAMPLE_ROWS))
        if header := find_header(rows, expected):
            dialects.append(Dialect(separator, header, rows))
    return max(dialects, key=_plausibility, default=None)


def delimited_cells(text: str, dialect: Dialect, source: str) -> pd.DataFrame:
    """The rows of the file, titles too, by their place in it and under numbered columns."""
    if "\0" in text:
        raise EmoLabelError(f"{source} holds NUL bytes, so it is not a text table. Save it as UTF-8 CSV.")
    if len(dialect.rows[dialect.header.place]) == 1:
        return pd.DataFrame({0: _single_column(text)}, dtype=str)
    broken_line = _broken_quote_line(text, dialect.separator, dialect.is_padded)
    if broken_line and dialect.separator != "\t":  # Many programs write TSV with no quoting at all.
        raise EmoLabelError(
            f"{source} has a stray quote at line {broken_line}. "
            "Put that cell in quotes and double the quotes inside it, or save the file from a spreadsheet."
        )
    try:
        return pd.read_csv(
            io.BytesIO(text.encode()),
            sep=dialect.separator,
            names=range(max(map(len, dialect.rows)) + 1),
            dtype=_SHARED_STRINGS,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=dialect.is_padded,
            quoting=csv.QUOTE_NONE if broken_line else csv.QUOTE_MINIMAL,
        )
    except pd.errors.ParserError as error:
        row = re.search(r"in line (\d+)", str(error))
        raise too_many_cells(source, row[1] if row else "?") from error


def too_many_cells(source: str, row: object) -> EmoLabelError:
    return EmoLabelError(
        f"Row {row} of {source} has more cells than the header. Put any cell that holds the separator in quotes."
    )


def split_lines(text: str) -> list[str]:
    # str.splitlines also cuts at characters that are part of a text, such as U+2028.
    return re.split(r"\r\n|\r|\n", text)


def _plausibility(dialect: Dialect) -> tuple[int, bool, float, int]:
    return dialect.header.matches, dialect.header.width > 1, dialect.regularity, dialect.header.width


def _single_column(text: str) -> dict[int, str]:
    """With one column nothing separates, so a comma is part of the text whether quoted or not."""
    if _broken_quote_line(text, "\0", padded=False):
        return {place: line for place, line in enumerate(split_lines(text)) if line.strip()}
    rows = csv.reader(io.StringIO(text, newline=""), delimiter="\0")
    # An empty line is no row, but `""` is a row with an empty text.
    return {place: row[0] for place, row in enumerate(rows) if row and not row[0].isspace()}


def _broken_quote_line(text: str, separator: str, padded: bool) -> int | None:
    """pandas reads on past a stray quote, and would silently join the rows that follow into one cell."""
    if '"' not in text:
        return None
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline="")
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=True)
    last_good_line = 0
    try:
        for _ in rows:
            last_good_line = rows.line_num
    except csv.Error:
        return last_good_line + 1
    return None
