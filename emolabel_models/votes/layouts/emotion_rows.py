"""A row for each emotion or scale of an item. Its marks are in one column, or in a column for each annotator."""

import re

import numpy as np
import pandas as pd

from emolabel_config.answer import Answer
from emolabel_config.emotions import label_key
from emolabel_config.schemes import MAX_LABELS
from emolabel_models.phrases import listed
from emolabel_models.tables.columns import check_size, column_key, column_named
from emolabel_models.votes.cells import MISSING, code_names, factorize, name_key
from emolabel_models.votes.columns import SYNONYMS
from emolabel_models.votes.layouts.long_table import rows_as_votes
from emolabel_models.votes.layouts.marks import AMOUNTS, is_number, marks_in, rated_among, reading_note, with_marks
from emolabel_models.votes.layouts.sheet import Sheet, is_derived
from emolabel_models.votes.times import time_order

NAME = "a table with a row for each emotion"

_HEADINGS = ("emotion", "scale", "dimension", "variable", "category")


def claims(sheet: Sheet) -> bool:
    return _columns(sheet) is not None


def convert(sheet: Sheet) -> pd.DataFrame:
    heading, values = _columns(sheet) or ("", [])
    if len(values) > 1:
        sheet.notes.append(f"Read as a column for each annotator: {listed(values)}.")
        about = rows_as_votes(sheet, sheet.table.drop(columns=values), heading, with_annotator=False)
        rows = sheet.melted(about.rename(columns={"label": _HEADINGS[0]}), "annotator", values)
        rated, marks = rows.pop(_HEADINGS[0]), rows.pop("label")
    else:
        rows = rows_as_votes(sheet, sheet.table.drop(columns=[heading, *values]), None)
        rated, marks = sheet.table[heading], sheet.table[values[0]]
    column, names = code_names(rated, key=name_key)
    item = code_names(rows["item"])[0]
    if "annotator" in rows:
        voter = code_names(rows["annotator"], key=label_key)[0]
    else:  # An item's first ratings of each emotion count as one vote, and so on.
        voter = np.asarray(pd.Series(item).groupby([item, column]).cumcount(), dtype=np.intp)
    vote = pd.factorize((item + 1) * (voter.max() + 2) + voter + 1)[0]
    check_size(int(vote.max()) + 1, len(names), 10 * len(rows), sheet.source)
    order = np.arange(len(rows))
    if np.bincount(vote * (len(names) + 1) + column + 1).max() > 1:
        order = time_order(rows, order, ("updated_at", "created_at"))
    codes, texts = factorize(marks)
    grid, latest = np.full((len(names) + 1, vote.max() + 1), MISSING), np.empty(vote.max() + 1, dtype=np.intp)
    grid[column[order], vote[order]], latest[vote[order]] = codes[order], order
    cells = {name: pd.Categorical.from_codes(row, pd.Index(texts)) for name, row in zip(names, grid, strict=False)}
    if 4 * np.count_nonzero(grid[:-1] == MISSING) >= grid[:-1].size:
        # Only what applies has a row, so one for "no emotion" says so whatever its level.
        for name, row in zip(names, grid, strict=False):
            if Answer([name]).is_neutral:
                cells[name] = pd.Categorical.from_codes(np.minimum(row, 0), pd.Index(["x"]))
    long = with_marks(rows.take(latest).reset_index(drop=True), pd.DataFrame(cells), sheet.source, graded=sheet.graded)
    sheet.notes.append(reading_note(long, names, "a row"))
    return long


def _columns(sheet: Sheet) -> tuple[str, list[str]] | None:
    """The column that names the emotions, and those of the marks."""
    usual = column_named(sheet.table, SYNONYMS["label"])
    names = [name for name in dict.fromkeys((sheet.label, usual, *sheet.own_columns)) if name and not is_derived(name)]
    if len(names) < 2 or not (sheet.item or sheet.text) or sheet.several(sheet.named.label):
        return None
    numeric = [name for name in names if marks_in(sheet.table[name].head(2000))]
    amounts = [name for name in numeric if name == sheet.label] or [
        name for name in numeric if column_key(name) in AMOUNTS
    ]
    others = [name for name in numeric if name not in amounts and not sheet.describes_voters(name)]
    if len(others) > 1:
        others = list(filter(sheet.differs_within_items, others))
    # Beside several people's columns, an amount is their average.
    by_person = len(others) > 1 and not (sheet.annotator or sheet.named.label)
    values = sheet.several(sheet.named.annotator) or (others if by_person else amounts or others)
    if not values or (len(values) > 1 and (sheet.annotator or len(rated_among(values)) > 1)):
        return None
    keys = (*sheet.items, sheet.annotator)
    rows, votes = len(sheet.sample), sheet.distinct(*keys)
    for heading in [name for name in names if name not in numeric] if rows > 1.05 * votes else ():
        rated = list({label_key(text) for text in factorize(sheet.sample[heading])[1]} - {""})
        if not 1 < len(rated) <= MAX_LABELS or any(map(is_number, rated)):
            continue
        cells = sheet.distinct(*keys, heading)
        is_grid, once_each = cells >= 0.9 * votes * len(rated), cells >= 0.9 * rows
        is_named = bool(rated_among(rated)) or column_key(heading) in _HEADINGS
        if len(values) > 1:
            fits = once_each and (is_named or all(re.search(r"\d", name) for name in values))
        elif sheet.annotator or (sheet.owner and once_each):
            fits = cells > 1.05 * votes and (is_grid or (is_named and once_each))
        else:
            fits = is_grid and is_named and not once_each
        if fits:
            return heading, values
    return None
