"""The cells of a spreadsheet workbook."""

import io
from collections.abc import Collection

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from emolabel_config.errors import EmoLabelError
from emolabel_models.tables.columns import column_key
from emolabel_models.tables.header import SAMPLE_ROWS, Header, find_header

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")


def workbook_cells(content: bytes, expected: Collection[str], source: str) -> dict[str, tuple[pd.DataFrame, Header]]:
    """By name, the first visible sheet with most of the expected names, and any others that have its header."""
    sheets = {}
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            for sheet in workbook.sheets_metadata:
                if sheet.visible == SheetVisibleEnum.Visible:
                    cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                        skip_empty_area=False
                    )
                    rows = [list(map(_as_typed, row)) for row in cells]
                    if header := find_header(rows[:SAMPLE_ROWS], expected):
                        sheets[sheet.name] = rows, header
    except CalamineError as error:
        raise EmoLabelError(f"{source} is not a readable workbook ({error}). Save it again as xlsx.") from error
    names = {name: set(map(column_key, rows[header.place])) for name, (rows, header) in sheets.items()}
    # With no name to go by, the longest sheet is likelier to be the data than a first one of notes.
    merit = {name: (header.matches, 0 if header.matches else len(rows)) for name, (rows, header) in sheets.items()}
    best = max(merit, key=merit.__getitem__, default="")
    return {name: (_filled(rows), header) for name, (rows, header) in sheets.items() if names[name] == names[best]}


def _filled(rows: list[list[str]]) -> pd.DataFrame:
    filled = {place: row for place, row in enumerate(rows) if any(map(str.strip, row))}
    return pd.DataFrame(list(filled.values()), index=list(filled), dtype=str)


def _as_typed(cell: object) -> str:
    # A workbook stores the id 7 as 7.0.
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
