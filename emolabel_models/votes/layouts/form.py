"""A form's answers: a row for each annotator, and a column for each text."""

import pandas as pd

from emolabel_models.tables.columns import column_named
from emolabel_models.votes.columns import with_standard_names
from emolabel_models.votes.layouts.sheet import Sheet

NAME = "a form with a column for each text"


def claims(sheet: Sheet) -> bool:
    return sheet.rows_are_people


def convert(sheet: Sheet) -> pd.DataFrame:
    sheet.notes.append(f"Read as a row for each annotator, on {len(sheet.answer_columns):,} texts.")
    about = sheet.table.drop(columns=sheet.answer_columns)
    annotator = sheet.annotator or column_named(about, ("name", "your name"))
    about = with_standard_names(about, {"annotator": annotator, "text": None, "item": None})
    if annotator is None:
        about["annotator"] = [f"respondent {number}" for number in range(1, len(about) + 1)]
    long = sheet.melted(about, "item", sheet.answer_columns)
    return long.assign(text=long["item"])
