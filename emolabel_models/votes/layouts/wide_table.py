"""A row for each item, and a column for each annotator."""

import pandas as pd

from emolabel_models.phrases import listed
from emolabel_models.votes.columns import with_standard_names
from emolabel_models.votes.items import BY_ROW
from emolabel_models.votes.layouts.marks import marks_in
from emolabel_models.votes.layouts.sheet import Sheet

NAME = "a table with a column for each annotator"


def claims(sheet: Sheet) -> bool:
    if sheet.annotator or not sheet.answer_columns or sheet.rows_are_people:
        return False
    # Numbers on items that come again, here or in another file, are each one person's ratings on several scales.
    are_numbers = all(marks_in(sheet.table[name].head(2000)) for name in sheet.answer_columns)
    return not (are_numbers and (sheet.has_twin or sheet.is_anonymous))


def convert(sheet: Sheet) -> pd.DataFrame:
    people = sheet.answer_columns
    if not sheet.named.annotator:
        others = [name for name in sheet.label_like if name not in people]
        unread = f" No one's answers are taken from {listed(others)}." if others else ""
        sheet.notes.append(f"Read as a column for each annotator: {listed(people)}.{unread}")
    return sheet.melted(rows_as_items(sheet, people), "annotator", people)


def rows_as_items(sheet: Sheet, answers: list[str]) -> pd.DataFrame:
    """The sheet's rows without the columns of the `answers`, each with its item."""
    table = sheet.table
    about = with_standard_names(table.drop(columns=answers), {"item": sheet.item, "annotator": None, "label": None})
    if sheet.item is None:
        about["item"] = table.index.to_flat_index() if table.index.is_unique else range(len(table))
        about.attrs[BY_ROW] = isinstance(table.index, pd.RangeIndex)
    return about
