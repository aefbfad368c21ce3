"""Reading the texts to be labelled."""

from pathlib import Path

import pandas as pd

from emolabel_models.tables.columns import find_column
from emolabel_models.tables.delimited import find_dialect, split_lines
from emolabel_models.tables.files import FilePath, read_text
from emolabel_models.tables.reading import read_table

TEXT_COLUMNS = (
    *("text", "texts", "sentence", "sentences", "utterance", "tweet", "comment", "review", "message"),
    *("content", "body", "post", "feedback", "headline"),
)


def read_texts(path: FilePath, column: str | None = None, option: str = "--text-column") -> tuple[pd.DataFrame, str]:
    """A table of texts, and the name of the column that holds them.

    A `.txt` file is one text a line, unless it has a header. `option` is how the user names the column.
    """
    expected = (column,) if column else TEXT_COLUMNS
    if Path(path).suffix.lower() in (".txt", "") and column is None:
        text = read_text(path)
        if text.strip() and not _has_header(text):
            lines = {number: line for number, line in enumerate(split_lines(text), start=1) if line.strip()}
            return pd.DataFrame({"text": lines}, dtype=str), "text"
    table = read_table(path, expected)
    return table, find_column(table, expected[0], expected[1:], option)


def _has_header(text: str) -> bool:
    """Among plain lines a title cannot be told from a text, so a header is first or heads regular columns."""
    first_line = find_dialect(split_lines(text.lstrip()[:10_000])[0], TEXT_COLUMNS)
    if first_line and first_line.header.matches:
        return True
    dialect = find_dialect(text, TEXT_COLUMNS)
    if dialect is None or not dialect.header.matches or dialect.header.width == 1:
        return False
    return dialect.regularity == 1 and len(dialect.rows) > dialect.header.place + 1
