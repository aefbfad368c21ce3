"""Writing a table in the format that its file name asks for."""

import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_models.files import FilePath, check_output, note_input, protected_inputs, replacing, whole_characters
from emolabel_models.tables.delimited import guard
from emolabel_models.tables.records import RECORD_SUFFIXES

_SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": "\t", "": ","}
_PLAIN_NUMBER = r"0|-?[1-9][0-9]*|-?(?:0(?!\.0000)|[1-9][0-9]*)\.[0-9]*[1-9]"
_EXACT_DIGITS = 15
_ROWS_AT_ONCE = 100_000
_WIDEST_COLUMN_PIXELS = 480
_WORKBOOK_ROWS = 1_048_575
_WORKBOOK_CELL_CHARACTERS = 32_767


def check_outputs(outputs: Iterable[FilePath | None], inputs: Iterable[FilePath | None] = ()) -> None:
    """Refuse, before any work is done, tables that could not be written. None is passed over.

    Args:
        outputs: The files that a command is going to write.
        inputs: Files that it reads by other means than `read_table`, `read_text` and `read_study`.
    """
    targets = [Path(path) for path in outputs if path]
    with protected_inputs():
        note_input(*inputs)
        for target in targets:
            check_output(target, later=True)
            _format_of(target)
    # Letter case does not tell two files apart on Windows and macOS.
    if len({str(target.resolve()).casefold() for target in targets}) < len(targets):
        raise EmoLabelError("Two outputs have the same name, and one would be lost. Give each its own.")


def write_table(table: pd.DataFrame, path: FilePath) -> None:
    """Write a table, whole or not at all. No text can become a formula.

    Args:
        table: What to write. Its index is left out.
        path: A name that ends in .csv, .tsv, .jsonl, .json or .xlsx.
    """
    check_output(path)
    suffix = _format_of(path)
    table = table if suffix in _SEPARATORS else _with_whole_characters(table)
    try:
        with replacing(path) as draft:
            if suffix in RECORD_SUFFIXES:
                table.to_json(draft, orient="records", lines=suffix != ".json", force_ascii=False, date_format="iso")
            elif suffix == ".xlsx":
                draft.write_bytes(_workbook(table, str(path)))
            else:
                with draft.open("w", encoding="utf-8", newline="") as file:
                    file.writelines(_delimited(table, _SEPARATORS[suffix]))
    except OSError as error:
        raise EmoLabelError(f"Cannot write {path}: {error.strerror}. Write to another place.") from error


def _format_of(path: FilePath) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in (*_SEPARATORS, *RECORD_SUFFIXES, ".xlsx"):
        raise EmoLabelError(f"Cannot write {path}. End its name in .csv, .tsv, .jsonl, .json or .xlsx.")
    return suffix


def _text_columns(table: pd.DataFrame) -> pd.Index:
    return table.select_dtypes(exclude=["number", "bool", "datetime", "datetimetz"]).columns


def _delimited(table: pd.DataFrame, separator: str) -> Iterator[str]:
    """What `to_csv` writes, in a third of the time: a value that repeats is spelt once."""
    needs_quotes = re.compile(f'[{separator}"\r\n]' + "|^$" * (table.shape[1] == 1)).search
    unusual = re.compile(f"[{separator}\"\r\n\ud800-\udfff]|^(?:[-=+@\t']|$)").search

    def escaped(text: str) -> str:
        text = guard(whole_characters(text))
        return '"{}"'.format(text.replace('"', '""')) if needs_quotes(text) else text

    def cells(column: pd.Series) -> list[str]:
        if column.dtype.kind != "O":
            codes, values = pd.factorize(column)
            texts = [*map(str, (values if values.dtype == float else values.astype(str)).tolist()), escaped("")]
            return list(np.array(texts, dtype=object)[codes].tolist())
        texts = column.astype(str).to_numpy(na_value="").tolist()
        changes = {text: escaped(text) for text in filter(unusual, set(texts))}
        return list(map(changes.get, texts, texts, strict=True)) if changes else texts

    yield separator.join(escaped(str(name)) for name in table.columns) + "\r\n"
    for start in range(0, len(table), _ROWS_AT_ONCE):
        columns = (cells(column) for _, column in table.iloc[start : start + _ROWS_AT_ONCE].items())
        yield "\r\n".join(map(separator.join, zip(*columns, strict=True))) + "\r\n"


def _with_whole_characters(table: pd.DataFrame) -> pd.DataFrame:
    changed = table.copy(deep=False)
    for name in _text_columns(table):
        cells = np.asarray(table[name], dtype=object).tolist()
        texts = {cell for cell in cells if isinstance(cell, str)}
        if changes := {text: new for text in texts if (new := whole_characters(text)) != text}:
            changed[name] = [changes.get(cell, cell) if isinstance(cell, str) else cell for cell in cells]
    return changed.rename(columns=lambda name: whole_characters(str(name)))


def _workbook(table: pd.DataFrame, name: str) -> bytes:
    longest = max((len(str(cell)) for column in _text_columns(table) for cell in table[column]), default=0)
    if len(table) > _WORKBOOK_ROWS or longest > _WORKBOOK_CELL_CHARACTERS:
        raise EmoLabelError(
            f"{name} would be cut short: a workbook holds {_WORKBOOK_ROWS:,} rows and "
            f"{_WORKBOOK_CELL_CHARACTERS:,} characters a cell. Write .csv or .jsonl."
        )
    # Workbooks have no time zones.
    zoned = table.select_dtypes("datetimetz")
    in_utc = table.assign(**{str(column): times.dt.tz_convert(None) for column, times in zoned.items()})
    content = io.BytesIO()
    # On a full disk the writer's own temporary files would stay behind.
    with pd.ExcelWriter(content, engine="xlsxwriter", engine_kwargs={"options": {"in_memory": True}}) as workbook:
        sheet = workbook.book.add_worksheet("Sheet1")
        # Left to itself, the writer makes formulas and links of strings that look like them.
        sheet.add_write_handler(
            str,
            lambda sheet, row, column, text, *style: sheet.write_string(row, column, text, *style) if text else None,
        )
        in_utc.apply(_as_numbers).to_excel(workbook, sheet_name="Sheet1", index=False, freeze_panes=(1, 0))
        sheet.autofit(_WIDEST_COLUMN_PIXELS)
    return content.getvalue()


def _as_numbers(column: pd.Series) -> pd.Series:
    """Users' ids and amounts are carried as text. They become numbers again where that changes no digit."""
    if not isinstance(column.dtype, pd.StringDtype) or column.name == "text":
        return column
    cells = column.fillna("")
    plain = cells.str.fullmatch(_PLAIN_NUMBER) & (cells.str.len() <= _EXACT_DIGITS)
    return pd.to_numeric(cells) if (plain | (cells == "")).all() else column
