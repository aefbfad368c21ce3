"""The cells of a spreadsheet workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator, Sequence

import numpy as np
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from emolabel_config.errors import EmoLabelError
from emolabel_models.tables.columns import SAMPLE_ROWS, Header, check_size, column_key, find_header

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
MAX_UNPACKED_BYTES = 100_000_000
"""A larger file may unpack to a hundred times its size."""

_BYTES_A_CELL = len('<c t="s"><v>0</v></c>')
# Past column Z or row 99,999. A sheet with no such cell is within every limit.
_XLSX_FAR = re.compile(rb" r=.[A-Z](?:[A-Z]|\d{6})")
_XLSX_FILLED = rb"""["'][^<>/]*><(?!/)"""
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)(\s[^<>]*)?>")


def workbook_cells(content: bytes, expected: Collection[str], source: str) -> dict[str, tuple[pd.DataFrame, Header]]:
    """By name, the first visible sheet with most of the expected names, and any others that have its header.

    Args:
        content: The file's bytes.
        expected: Names that the header may have.
        source: The file's name, for messages.
    """
    sheets, spanned = {}, 0
    try:
        _check_archive(content, source)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            for name in [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]:
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
                last_row, last_column = sheet.end or (0, 0)
                spanned += (last_row + 1) * (last_column + 1)
                check_size(spanned, 1, len(content), f"The sum of the sheets of {source}")
                cells = sheet.to_python(skip_empty_area=False)
                if header := find_header(list(map(_as_typed, cells[:SAMPLE_ROWS])), expected):
                    sheets[name] = _filled_rows(cells), header
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise EmoLabelError(f"{source} is not a readable workbook ({error}). Save it again as xlsx.") from error
    names = {name: set(map(column_key, cells.loc[header.place])) for name, (cells, header) in sheets.items()}
    # With no name to go by, the longest sheet is likelier to be the data than a first one of notes.
    merit = {name: (header.matches, 0 if header.matches else len(cells)) for name, (cells, header) in sheets.items()}
    best = max(merit, key=merit.__getitem__, default="")
    return {name: sheet for name, sheet in sheets.items() if names[name] == names[best]}


def _filled_rows(cells: Sequence[Sequence[object]]) -> pd.DataFrame:
    rows = {place: row for place, row in enumerate(cells) if row.count("") < len(row)}
    grid = np.array(list(rows.values()), dtype=object)
    texts = (column if set(map(type, column)) == {str} else _as_typed(column) for column in grid.T.tolist())
    return pd.DataFrame(dict(enumerate(texts)), index=np.fromiter(rows, np.intp), dtype=str)


def _as_typed(row: Sequence[object]) -> list[str]:
    # A workbook stores the id 7 as 7.0.
    return [str(int(cell) if type(cell) is float and cell.is_integer() else cell) for cell in row]


def _check_archive(content: bytes, source: str) -> None:
    """Calamine fills the whole rectangle up to a sheet's farthest cell before it can be asked for the size."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return  # An xls sheet is small by its format.
    limit = max(MAX_UNPACKED_BYTES, 100 * len(content))
    too_large = EmoLabelError(f"{source} unpacks to more than the limit of {limit // 10**6:,} MB. Save it as CSV.")
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > limit:
            raise too_large
        parts = {name: archive.read(name) for name in archive.namelist() if name.endswith(".xml")}
    shared = [len(text) for text in parts.pop("xl/sharedStrings.xml", b"").split(b"</si>")]
    characters = 0
    for name, xml in parts.items():
        for rows, columns in _ods_extents(xml) if name == "content.xml" else [_xlsx_extent(xml)]:
            check_size(rows, columns, len(content), source)
        # A long text is stored once, and copied into each cell that has it.
        if max(shared) * len(xml) > _BYTES_A_CELL * limit:
            places = map(int, re.findall(rb't="s"[^<>]*><v>(\d{1,9})<', xml))
            characters += sum(shared[place] for place in places if place < len(shared))
    if characters > limit:
        raise too_large


def _xlsx_extent(xml: bytes) -> tuple[int, int]:
    if not _XLSX_FAR.search(xml):
        return 0, 0
    rows = set(re.findall(rb""" r=["'][A-Z]+(\d{1,12})""" + _XLSX_FILLED, xml))
    letters = set(re.findall(rb""" r=["']([A-Z]{1,9})\d+""" + _XLSX_FILLED, xml))
    columns = (sum((letter - 64) * 26**power for power, letter in enumerate(reversed(each))) for each in letters)
    return max(map(int, rows), default=0), max(columns, default=0)


def _ods_extents(xml: bytes) -> Iterator[tuple[int, int]]:
    row = column = rows = columns = 0
    for kind, attributes in _ODS_TAG.findall(xml):
        repeated = re.search(rb'-repeated="(\d{1,12})"', attributes)
        count = int(repeated[1]) if repeated else 1
        if not kind:
            yield rows, columns
            row = rows = columns = 0
        elif kind == b"-row":
            row, column = row + count, 0
        else:
            column += count
            if b"value-type" in attributes:
                rows, columns = row, max(columns, column)
    yield rows, columns
