"""A row for each vote: an item, an annotator and a label."""

import pandas as pd

from emolabel_config.emotions import label_key
from emolabel_models.tables.columns import column_key
from emolabel_models.votes.cells import NO_VALUE, cell_texts, factorize
from emolabel_models.votes.columns import with_standard_names
from emolabel_models.votes.layouts.marks import AMOUNTS, is_number, rated_among, with_marks
from emolabel_models.votes.layouts.sheet import Sheet

NAME = "a table with a label column"


def claims(sheet: Sheet) -> bool:
    # Beside several people's columns, a label column is about the item.
    return bool(sheet.label and (sheet.annotator or (not sheet.answer_columns and sheet.rows_are_votes)))


def convert(sheet: Sheet) -> pd.DataFrame:
    long, name = rows_as_votes(sheet, sheet.table, sheet.label), str(sheet.label)
    if column_key(name) in AMOUNTS or rated_among([name]):
        filled = [text for text in factorize(long["label"])[1] if label_key(text) not in NO_VALUE]
        if 2 * sum(map(is_number, filled)) > len(filled):
            return with_marks(long, sheet.table[[name]], sheet.source, blank_is_gap=True)
    return long


def rows_as_votes(sheet: Sheet, table: pd.DataFrame, label: str | None, *, with_annotator: bool = True) -> pd.DataFrame:
    """The sheet's rows, as they are in `table`, each with its item and its annotator."""
    long = with_standard_names(table, {"item": sheet.item, "annotator": sheet.annotator, "label": label})
    if sheet.annotator is None and with_annotator and sheet.is_anonymous:
        sheet.notes.append("No column names the annotators, so each row is taken for a different person's vote.")
    elif sheet.annotator is None and with_annotator:
        long["annotator"] = sheet.owner
        sheet.notes.append("Each file or sheet that names no annotator is taken for one person's work.")
    if sheet.item is None and "text" not in long:
        raise sheet.lacks("item")
    if sheet.item and not sheet.named.item and label_key(sheet.item) == "id" and _ids_number_the_votes(long):
        long = long.rename(columns={"item": sheet.item})
        sheet.notes.append("Each row has an id of its own, so items are told by their text.")
    return long if "item" in long else long.assign(item=long["text"])


def _ids_number_the_votes(long: pd.DataFrame) -> bool:
    if "text" not in long or not long["item"].is_unique:
        return False
    texts = cell_texts(long["text"])
    return bool(texts.str.strip().all()) and texts.nunique() <= len(long) / 2
