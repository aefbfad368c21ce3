"""The ways in which a table can hold votes, a module for each.

A layout has a `NAME`, says whether it `claims` a sheet, and `convert`s that sheet to the long table.
"""

from collections.abc import Sequence
from typing import Protocol

import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_models.phrases import listed, option
from emolabel_models.votes.columns import with_standard_names
from emolabel_models.votes.layouts import (
    emotion_columns,
    emotion_rows,
    flat_export,
    form,
    long_table,
    people_by_emotion,
    task_export,
    wide_table,
)
from emolabel_models.votes.layouts.marks import rated_among
from emolabel_models.votes.layouts.nested import unfolded
from emolabel_models.votes.layouts.sheet import Named, Sheet
from emolabel_models.votes.levels import level_columns


class Layout(Protocol):
    NAME: str

    def claims(self, sheet: Sheet) -> bool: ...
    def convert(self, sheet: Sheet) -> pd.DataFrame: ...


EXPORTS: tuple[Layout, ...] = (task_export, flat_export)
"""Label Studio's own fields leave no doubt, so these are asked first."""
GRIDS: tuple[Layout, ...] = (emotion_rows, people_by_emotion)
"""These spread one answer over rows or columns that would each pass for a vote, so they are asked next."""
TABLES: tuple[Layout, ...] = (long_table, emotion_columns, wide_table, form)


def to_long_tables(sheets: Sequence[Sheet]) -> list[pd.DataFrame]:
    """For each sheet a row for each annotation, with skips, empty answers and repeats still in it.

    Args:
        sheets: Tables in any layouts, with answers of one kind. How each was read is added to its `notes`.
    """
    unnamed = [sheet for sheet in sheets if sheet.owner and not sheet.annotator and not sheet.named.annotator]
    if len(unnamed) > 1 and _are_twins(unnamed[0], unnamed[1]):
        for sheet in unnamed:
            sheet.has_twin = True
    notes, tables = [sheet.notes.copy() for sheet in sheets], list(map(_to_long_table, sheets))
    if {_kind(table) for table in tables if len(table)} == {"labels", "intensities"}:
        for sheet, before in zip(sheets, notes, strict=True):
            sheet.graded, sheet.notes[:] = True, before
        tables = list(map(_to_long_table, sheets))
    filled = {_kind(table): sheet.source for sheet, table in zip(sheets, tables, strict=True) if len(table)}
    if len(filled) > 1:
        found = " and ".join(f"{source} has {kind}" for kind, source in filled.items())
        raise EmoLabelError(f"The answers are of different kinds: {found}. Analyse each kind apart.")
    if "labels" not in filled and filled:  # A sheet with no rows says nothing of its kind.
        tables = [table if len(table) else table[["item"]] for table in tables]
    return tables


def _are_twins(one: Sheet, other: Sheet) -> bool:
    if not (keys := list(filter(None, {one.item, one.text}))) or set(one.table) != set(other.table):
        return False
    own, theirs = ({*map(tuple, sheet.table[keys].astype(str).to_numpy().tolist())} for sheet in (one, other))
    return 2 * len(own & theirs) > min(len(own), len(theirs))


def _kind(table: pd.DataFrame) -> str:
    return rated[0] if (rated := level_columns(table)) else "labels"


def _is_pulled(sheet: Sheet) -> bool:
    """What `pull` wrote is the long table already, whatever the user's own columns beside it look like."""
    ours = {"item", "annotator", "label", "setup", "flag", "task_id", "annotation_id"}
    return ours <= set(sheet.table.columns) and sheet.named == Named()


def _to_long_table(sheet: Sheet) -> pd.DataFrame:
    if not len(sheet.table):
        return pd.DataFrame(columns=["item", "annotator", "label"])
    if _is_pulled(sheet):
        return sheet.table
    if export := next((layout for layout in EXPORTS if layout.claims(sheet)), None):
        return export.convert(sheet)
    sheet = unfolded(sheet)
    if _is_long_table_of_levels(sheet):
        return with_standard_names(sheet.table, {"item": "item", "annotator": sheet.annotator, "label": None})
    claims = [layout for layout in GRIDS if layout.claims(sheet)][:1]
    claims = claims or [layout for layout in TABLES if layout.claims(sheet)]
    if len(claims) > 1:
        raise EmoLabelError(
            f"{sheet.source} could be {' or '.join(layout.NAME for layout in claims)}. "
            f"Name the column of the answers with {option('label', 'COLUMN')}, or those of the emotions with "
            f"{option('label', 'A,B,C')}."
        )
    if claims:
        return claims[0].convert(sheet)
    has_one_row_an_item = sheet.annotator is None and any(sheet.items) and not sheet.items_repeat
    if has_one_row_an_item and len(rated := rated_among(sheet.table.columns)) > 1:
        raise EmoLabelError(
            f"{sheet.source} has a column for each label ({listed(rated, 4)}) and one row for each item, so there "
            "are no votes to compare. Give each annotator's own answers, with a column that names them."
        )
    raise sheet.lacks("label" if sheet.annotator else "annotator")


def _is_long_table_of_levels(sheet: Sheet) -> bool:
    """Columns such as `rating_1` and `rating_2` are annotators where an item has one row, and no one is named."""
    table = sheet.table
    if "item" not in table or not (levels := level_columns(table)):
        return False
    if "annotation_id" not in table and (
        sheet.label or ("" in sheet.rated_groups and not rated_among(levels[1].values()))
    ):
        return False
    return bool(sheet.annotator or sheet.items_repeat)
