"""Reading tables as people save them, and writing tables that are safe to open in a spreadsheet."""

from emolabel_models.files import read_text
from emolabel_models.tables.columns import find_column
from emolabel_models.tables.reader import TEXT_COLUMNS, read_sheets, read_table, read_texts
from emolabel_models.tables.writer import check_outputs, write_table

__all__ = [
    "TEXT_COLUMNS",
    "check_outputs",
    "find_column",
    "read_sheets",
    "read_table",
    "read_text",
    "read_texts",
    "write_table",
]
