"""The ways in which a table can hold votes, a module for each.

A layout has a `NAME`, says whether it `claims` a sheet, and `convert`s that sheet to the long table.
"""

from typing import Protocol

import pandas as pd

from emolabel_config.emotions import known_emotion
from emolabel_config.errors import EmoLabelError
from emolabel_models.phrases import listed
from emolabel_models.votes.columns import with_standard_names
from emolabel_models.votes.layouts import emotion_columns, flat_export, form, long_table, task_export, wide_table
from emolabel_models.votes.layouts.sheet import Sheet
from emolabel_models.votes.levels import level_columns


class Layout(Protocol):
    NAME: str

    def claims(self, sheet: Sheet) -> bool: ...
    def convert(self, sheet: Sheet) -> pd.DataFrame: ...


EXPORTS: tuple[Layout, ...] = (task_export, flat_export)
"""Label Studio's own fields leave no doubt, so these are asked first."""
TABLES: tuple[Layout, ...] = (long_table, emotion_columns, wide_table, form)


def to_long_table(sheet: Sheet) -> pd.DataFrame:
    """A row for each annotation, with skips, empty answers and repeats still in it.

    Args:
        sheet: A table in any layout. How it was read is added to its `notes`.
    """
    if not len(sheet.table):
        return pd.DataFrame(columns=["item", "annotator", "label"])
    if "item" in sheet.table and level_columns(sheet.table) and (not sheet.label or "annotation_id" in sheet.table):
        return with_standard_names(sheet.table, {"item": "item", "annotator": sheet.annotator, "label": None})
    claims = [layout for layout in EXPORTS if layout.claims(sheet)]
    claims = claims or [layout for layout in TABLES if layout.claims(sheet)]
    if len(claims) > 1:
        raise EmoLabelError(
            f"{sheet.source} could be {' or '.join(layout.NAME for layout in claims)}. "
            "Name the column of the answers with --label COLUMN, or those of the emotions with --label A,B,C."
        )
    if claims:
        return claims[0].convert(sheet)
    if sheet.annotator is None and len(emotions := list(filter(known_emotion, sheet.table.columns))) > 2:
        raise EmoLabelError(
            f"{sheet.source} has a column for each label ({listed(emotions, 4)}), and does not say who chose them. "
            "Give a row for each vote, with item, annotator and label."
        )
    raise sheet.lacks("label" if sheet.annotator else "annotator")
