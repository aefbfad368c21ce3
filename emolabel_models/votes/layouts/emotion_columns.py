"""A row for each vote, and a column for each emotion or scale."""

import pandas as pd

from emolabel_config.emotions import known_emotion
from emolabel_models.phrases import listed
from emolabel_models.tables.columns import column_key, column_named
from emolabel_models.votes.cells import YES, map_cells
from emolabel_models.votes.layouts.long_table import rows_as_votes
from emolabel_models.votes.layouts.marks import AMOUNTS, marks_in, rated_among, reading_note, with_marks
from emolabel_models.votes.layouts.sheet import UNCLEAR, Sheet, is_derived

NAME = "a table with a column for each emotion"


def claims(sheet: Sheet) -> bool:
    if not sheet.rows_are_votes or not (columns := _columns(sheet)):
        return False
    # Beside a label column, these could be votes only if they differ between the rows of one item.
    return sheet.label is None or (
        sum(map(bool, map(known_emotion, columns.values()))) > 1 and any(map(sheet.differs_within_items, columns))
    )


def convert(sheet: Sheet) -> pd.DataFrame:
    columns = _columns(sheet)
    about = rows_as_votes(sheet, sheet.table.drop(columns=list(columns)), None)
    if unclear := column_named(sheet.table, [UNCLEAR]):
        about["was_cancelled"] = map_cells(sheet.table[unclear], lambda cell: cell.casefold() in YES, bool)
    long = with_marks(about, sheet.table[list(columns)].rename(columns=columns), sheet.source, graded=sheet.graded)
    sheet.notes.append(reading_note(long, columns, "a column"))
    others = [name for name in sheet.own_columns if name not in (*columns, unclear) and marks_in(sheet.sample[name])]
    if others and not sheet.named.label:
        sheet.notes.append(f"The numbers under {listed(others)} are not taken for answers.")
    return long


def rated_columns(sheet: Sheet, names: list[str], *, in_order: bool = True) -> dict[str, str]:
    """Those of some columns that hold votes on an emotion or a scale, each with the name of what it rates.

    A heading in a language that we do not know is told from other numbers by differing between an item's voters,
    or where the columns are `in_order`, by standing between known ones.
    """
    marks = {name: marks_in(sheet.sample[name]) for name in names if not is_derived(name) or known_emotion(name)}
    groups = [group for group in sheet.rated_groups.values() if any(marks.get(name) for name in group)]
    known = max(groups, key=lambda group: (any(map(sheet.differs_within_items, group)), len(group)), default={})
    known = {name: rated for name, rated in known.items() if name in marks and (marks[name] or sheet.is_blank(name))}
    others = [name for name in marks if marks[name] and name not in known and not sheet.describes_voters(name)]
    between = names[names.index(next(iter(known))) : names.index([*known][-1])] if known and in_order else []
    voted = [name for name in others if name in between or not sheet.items_repeat or sheet.differs_within_items(name)]
    # Times, lengths and the like lie outside the range of the rest.
    core = list(known) or [name for name in voted if _is_small(marks[name])] or voted
    if not (used := set[float]().union(*(marks[name] for name in core))):
        return {}
    chosen = {
        name: known.get(name, name)
        for name in marks
        if name in core
        or (name in (voted if known else others) and min(used) <= min(marks[name]) <= max(marks[name]) <= max(used))
    }
    if 0 in used and len(known) > 1:  # What is never absent, such as the difficulty, is no emotion.
        chosen = {name: rated for name, rated in chosen.items() if name in known or 0 in marks[name]}
    if len(chosen) == 1 and not known and column_key(*chosen) not in AMOUNTS:
        return {}
    return chosen


def _columns(sheet: Sheet) -> dict[str, str]:
    if given := sheet.named.label or sheet.named.question:
        bare = {name: rated for group in sheet.rated_groups.values() for name, rated in group.items()}
        names = sheet.several(given)
        distinct = len({bare.get(name, name) for name in names}) == len(names)
        return {name: bare.get(name, name) if distinct else name for name in names}
    columns = rated_columns(sheet, sheet.own_columns) if sheet.label is None or sheet.rated_groups else {}
    if sheet.annotator or rated_among(list(columns.values())):
        return {} if sheet.rows_are_people else columns
    # Numbers under unknown headings may as well be several people's codes.
    return columns if sheet.is_anonymous or sheet.has_twin else {}


def _is_small(marks: set[float]) -> bool:
    return -10 <= min(marks) <= max(marks) <= 11
