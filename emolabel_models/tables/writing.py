"""Writing a table in the format that its file name asks for."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_models.replacing import replacing
from emolabel_models.tables.files import FilePath
from emolabel_models.tables.formulas import guard
from emolabel_models.tables.records import RECORD_SUFFIXES

_SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": "\t", "": ","}
_PLAIN_NUMBER = r"0|-?[1-9][0-9]*|-?(?:0(?!\.0000)|[1-9][0-9]*)\.[0-9]*[1-9]"
_EXACT_DIGITS = 15
_WIDEST_COLUMN_PIXELS = 480
_WORKBOOK_ROWS = 1_048_575
_WORKBOOK_CELL_CHARACTERS = 32_767


def check_outputs(outputs: Iterable[FilePath | None], inputs: Iterable[FilePath | None] = ()) -> None:
    """Refuse, before any work is done, an output that cannot be written or would replace another file in use."""
    targets = [Path(path) for path in outputs if path]
    sources = [path for path in inputs if path and Path(path).exists()]
    for target in targets:
        if target.is_dir():
            raise EmoLabelError(f"{target} is a folder. Name a file to write, such as {target / 'out.csv'}.")
        if target.suffix.lower() not in (*_SEPARATORS, *RECORD_SUFFIXES, ".xlsx"):
            raise EmoLabelError(f"Cannot write {target}. End its name in .csv, .tsv, .jsonl, .json or .xlsx.")
        if target.is_file() and any(map(target.samefile, sources)):
            raise EmoLabelError(f"{target} is also an input, and would be lost. Write to another file.")
    if len({target.resolve() for target in targets}) < len(targets):
        raise EmoLabelError("Two outputs have the same name, and one would be lost. Give each its own.")


def write_table(table: pd.DataFrame, path: FilePath) -> None:
    """Write CSV, TSV, JSON Lines, JSON or xlsx, whole or not at all. No text can become a formula."""
    check_outputs([path])
    suffix = Path(path).suffix.lower()
    with replacing(path) as draft:
        if suffix in RECORD_SUFFIXES:
            table.to_json(draft, orient="records", lines=suffix != ".json", force_ascii=False, date_format="iso")
        elif suffix == ".xlsx":
            _write_workbook(table, draft, str(path))
        else:
            _guarded(table).to_csv(draft, sep=_SEPARATORS[suffix], index=False, lineterminator="\r\n")


def _text_columns(table: pd.DataFrame) -> pd.Index:
    return table.select_dtypes(exclude=["number", "bool", "datetime", "datetimetz"]).columns


def _guarded(table: pd.DataFrame) -> pd.DataFrame:
    guarded = table.copy(deep=False)
    for name in _text_columns(table):
        changes = {cell: safe for cell in table[name].unique() if (safe := guard(cell)) is not cell}
        if changes:
            cells = table[name].astype(object)
            guarded[name] = cells.map(changes).fillna(cells)
    return guarded.rename(columns=lambda name: guard(str(name)))


def _write_workbook(table: pd.DataFrame, draft: Path, name: str) -> None:
    longest = max((len(str(cell)) for column in _text_columns(table) for cell in table[column]), default=0)
    if len(table) > _WORKBOOK_ROWS or longest > _WORKBOOK_CELL_CHARACTERS:
        raise EmoLabelError(
            f"{name} would be cut short: a workbook holds {_WORKBOOK_ROWS:,} rows and "
            f"{_WORKBOOK_CELL_CHARACTERS:,} characters a cell. Write .csv or .jsonl."
        )
    # Workbooks have no time zones.
    zoned = table.select_dtypes("datetimetz")
    in_utc = table.assign(**{str(column): times.dt.tz_convert(None) for column, times in zoned.items()})
    with pd.ExcelWriter(draft, engine="xlsxwriter") as workbook:
        sheet = workbook.book.add_worksheet("Sheet1")
        # Left to itself, the writer makes formulas and links of strings that look like them.
        sheet.add_write_handler(
            str,
            lambda sheet, row, column, text, *style: sheet.write_string(row, column, text, *style) if text else None,
        )
        in_utc.apply(_as_numbers).to_excel(workbook, sheet_name="Sheet1", index=False, freeze_panes=(1, 0))
        sheet.autofit(_WIDEST_COLUMN_PIXELS)


def _as_numbers(column: pd.Series) -> pd.Series:
    """Users' ids and amounts are carried as text. They become numbers again where that changes no digit."""
    if not isinstance(column.dtype, pd.StringDtype) or column.name == "text":
        return column
    cells = column.fillna("")
    plain = cells.str.fullmatch(_PLAIN_NUMBER) & (cells.str.len() <= _EXACT_DIGITS)
    return pd.to_numeric(cells) if (plain | (cells == "")).all() else column
