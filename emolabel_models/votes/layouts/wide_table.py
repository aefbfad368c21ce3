"""A row for each item, and a column for each annotator."""

import pandas as pd

from emolabel_models.phrases import listed
from emolabel_models.votes.columns import with_standard_names
from emolabel_models.votes.items import BY_ROW
from emolabel_models.votes.layouts.sheet import Sheet

NAME = "a table with a column for each annotator"


def claims(sheet: Sheet) -> bool:
    return sheet.annotator is None and bool(sheet.answer_columns) and not sheet.rows_are_people


def convert(sheet: Sheet) -> pd.DataFrame:
    table, people = sheet.table, sheet.answer_columns
    if not sheet.named.annotator:
        others = [name for name in sheet.label_like if name not in people]
        unread = f" No one's answers are taken from {listed(others)}." if others else ""
        sheet.notes.append(f"Read as a column for each annotator: {listed(people)}.{unread}")
    about = with_standard_names(table.drop(columns=people), {"item": sheet.item, "annotator": None, "label": None})
    if sheet.item is None:
        about["item"] = table.index.to_flat_index() if table.index.is_unique else range(len(table))
        about.attrs[BY_ROW] = isinstance(table.index, pd.RangeIndex)
    return sheet.melted(about, "annotator")
