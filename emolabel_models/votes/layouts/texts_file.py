"""A file of items and their texts, given beside votes that have only the items' ids."""

import pandas as pd

from emolabel_models.votes.cells import cell_texts, identifier, map_cells
from emolabel_models.votes.layouts.sheet import Sheet


def split_off_texts(sheets: list[Sheet]) -> tuple[list[Sheet], list[Sheet]]:
    """The sheets that may hold votes, and those that hold only ids and texts."""
    is_texts = [
        len(sheet.table.columns) == 2 and bool(sheet.text) and sheet.item not in (None, sheet.text) for sheet in sheets
    ]
    votes = [sheet for sheet, texts in zip(sheets, is_texts, strict=True) if not texts]
    return (votes, [sheet for sheet, texts in zip(sheets, is_texts, strict=True) if texts]) if votes else (sheets, [])


def with_texts(table: pd.DataFrame, texts: list[Sheet]) -> pd.DataFrame:
    """The long table with each item's text, unless it has texts of its own."""
    if not texts or "text" in table:
        return table
    text_of = {
        identifier(item): text
        for sheet in texts
        for item, text in sheet.table[[sheet.item, sheet.text]].apply(cell_texts).to_numpy().tolist()
    }
    return table.assign(text=map_cells(table["item"], lambda item: text_of.get(identifier(item), "")))
