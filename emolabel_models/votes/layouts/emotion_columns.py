"""A row for each vote, and a column for each emotion that says whether it applies."""

import numpy as np
import pandas as pd

from emolabel_config.answer import Answer
from emolabel_config.emotions import known_emotion, label_key
from emolabel_config.errors import EmoLabelError
from emolabel_models.phrases import listed
from emolabel_models.tables.columns import column_named
from emolabel_models.votes.cells import NO, NO_VALUE, YES, Floats, map_cells, named
from emolabel_models.votes.layouts.long_table import rows_as_votes
from emolabel_models.votes.layouts.sheet import Sheet

NAME = "a table with a column for each emotion"

_BLANK, _GAP = -1, -2


def claims(sheet: Sheet) -> bool:
    if not (sheet.annotator or sheet.owner) or not (columns := _columns(sheet)):
        return False
    if sheet.label is None:
        return True
    # Beside a label column, these could be votes only if they differ between the rows of one item.
    if (item := sheet.item or sheet.text) is None:
        return False
    patterns = sheet.table[[item, *columns]].astype(str).drop_duplicates()
    return not patterns[item].is_unique


def convert(sheet: Sheet) -> pd.DataFrame:
    columns = _columns(sheet)
    levels = np.column_stack([_levels(sheet.table[name]) for name in columns])
    if np.isnan(levels).any():
        row, column = np.argwhere(np.isnan(levels))[0]
        raise EmoLabelError(
            f"{sheet.source} has {sheet.table[columns[column]].iloc[row]!r} under {columns[column]}. "
            "Write 1 where the emotion applies, and 0 where it does not."
        )
    has_zeros, has_levels = (levels == 0).any(), (levels > 1).any()
    if has_levels and not has_zeros and not (levels == _BLANK).any():
        raise EmoLabelError(
            f"{sheet.source} rates every emotion 1 or more, so it does not say which apply. Start the scale at 0."
        )
    neutral = [name for name in columns if Answer([name]).is_neutral]
    # Where there is a way to write "no", a row with nothing in it was never filled in.
    answered = (levels >= (0 if has_zeros or neutral else _BLANK)).any(axis=1)
    if unclear := column_named(sheet.table, ["example_very_unclear"]):  # GoEmotions' skip.
        answered &= _levels(sheet.table[unclear]) != 1
    packed = np.packbits(levels > 0, axis=1).copy(order="C")
    _, examples, pattern = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True)
    answers = [Answer([columns[place] for place in np.flatnonzero(row > 0)] or neutral[:1]) for row in levels[examples]]
    labels = named(np.where(answered, pattern, len(answers)), list(map(str, answers)))
    sheet.notes.append(
        f"Read as a column for each label: {listed(columns)}. A row with none of them means no emotion"
        + (", and any level above 0 counts as chosen." if has_levels else ".")
    )
    return rows_as_votes(sheet, sheet.table.drop(columns=columns), None).assign(label=labels)


def _columns(sheet: Sheet) -> list[str]:
    """Those that the user named, or else those named for an emotion that hold mostly marks."""
    if given := sheet.named.label or sheet.named.question:
        return sheet.several(given)
    emotions = [name for name in sheet.table.columns if known_emotion(name)]
    marked = [name for name in emotions if np.isnan(_levels(sheet.table[name])).mean() < 0.5]
    return marked if len(marked) > 1 else []


def _levels(column: pd.Series) -> Floats:
    return map_cells(column, _level, float).astype(float)


def _level(cell: str) -> float:
    key = label_key(cell)
    if key in YES | NO:
        return key in YES
    if key in NO_VALUE:
        return _GAP if key else _BLANK
    try:
        level = float(key.replace(",", "."))
    except ValueError:
        return np.nan
    return level if level >= 0 and level.is_integer() else np.nan
