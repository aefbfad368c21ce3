"""A row for each vote: an item, an annotator and a label."""

import pandas as pd

from emolabel_config.emotions import label_key
from emolabel_models.tables.columns import column_key, column_named
from emolabel_models.votes.cells import NO_VALUE, cell_texts, factorize
from emolabel_models.votes.columns import with_standard_names
from emolabel_models.votes.layouts.marks import AMOUNTS, is_number, marks_in, rated_among, with_marks
from emolabel_models.votes.layouts.sheet import Sheet

NAME = "a table with a label column"


def claims(sheet: Sheet) -> bool:
    # Beside several people's columns, a label column is about the item.
    return bool(sheet.label and (sheet.annotator or (not sheet.answer_columns and sheet.rows_are_votes)))


def convert(sheet: Sheet) -> pd.DataFrame:
    name, amount = str(sheet.label), column_named(sheet.own_columns, AMOUNTS)
    # Where an emotion is given with each item, the answer is how strong it is.
    if amount and column_key(name) == "emotion" and not sheet.named.label and marks_in(sheet.sample[amount]):
        name = amount if sheet.differs_within_items(amount) and not sheet.differs_within_items(name) else name
    long = rows_as_votes(sheet, sheet.table, name)
    if name != sheet.label:
        sheet.notes.append(f"The answers are taken from {name}, since {sheet.label} never differs within an item.")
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
