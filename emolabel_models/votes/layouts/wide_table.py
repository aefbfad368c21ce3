"""A row for each item, and a column for each annotator."""

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_models.phrases import listed, option
from emolabel_models.votes.cells import map_cells
from emolabel_models.votes.columns import with_standard_names
from emolabel_models.votes.items import BY_ROW
from emolabel_models.votes.layouts.marks import checked_mark, is_number, marks_in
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
    if not sheet.named.annotator and _are_counts(sheet.sample[people]):
        raise EmoLabelError(
            f"The numbers under {listed(people, 4)} in {sheet.source} look like counts of votes for each label, and "
            "not like people's answers. Give a row for each vote, with its item and label. If those columns are "
            f"annotators after all, name them with {option('annotator', 'A,B,C')}."
        )
    if not sheet.named.annotator:
        others = [name for name in sheet.label_like if name not in people]
        unread = f" No one's answers are taken from {listed(others)}." if others else ""
        sheet.notes.append(f"Read as a column for each annotator: {listed(people)}.{unread}")
    return sheet.melted(rows_as_items(sheet, people), "annotator", people)


def _are_counts(columns: pd.DataFrame) -> bool:
    """People's numbers rise and fall together, or at worst by chance. An item's counts rise at each other's cost."""
    columns = columns.head(2000)
    if not all(marks_in(column) for _, column in columns.items()):
        return False
    numbers = np.array([map_cells(column, _count, float) for _, column in columns.items()], dtype=float)
    counts = np.nan_to_num(numbers[:, ~np.isnan(numbers).all(axis=0)])
    sums, size = counts.sum(axis=0), counts.shape[1]
    if size < 3 or counts.min() != 0 or len(np.unique(counts)) < 3:
        return False
    if np.mean(np.abs(sums - np.median(sums)) < 0.025 * sums) >= 0.9:
        return True
    # With gaps, few annotators on each item would look the same as what follows.
    if np.isnan(numbers).mean() > 0.05:
        return False
    unvoted = size * (counts == 0).mean(axis=1).prod()
    # Four standard errors under what people who answer at random would give.
    steadier = sums.var() < np.exp(-4 * np.sqrt(2 / size)) * 0.8 * counts.var(axis=1).sum()
    return bool(steadier or (unvoted >= 8 and sums.all()))


def _count(cell: str) -> float:
    return checked_mark(cell, "", "") if is_number(cell) else np.nan


def rows_as_items(sheet: Sheet, answers: list[str]) -> pd.DataFrame:
    """The sheet's rows without the columns of the `answers`, each with its item."""
    table = sheet.table
    about = with_standard_names(table.drop(columns=answers), {"item": sheet.item, "annotator": None, "label": None})
    if sheet.item is None:
        about["item"] = table.index.to_flat_index() if table.index.is_unique else range(len(table))
        about.attrs[BY_ROW] = isinstance(table.index, pd.RangeIndex)
    return about
