"""A row for each item, and a column for each annotator and emotion, such as `Ana_anger`."""

import pandas as pd

from emolabel_models.phrases import listed
from emolabel_models.votes.layouts.marks import marks_in, reading_note, with_marks
from emolabel_models.votes.layouts.sheet import Sheet, is_derived
from emolabel_models.votes.layouts.wide_table import rows_as_items

NAME = "a table with a column for each annotator and emotion"


def claims(sheet: Sheet) -> bool:
    return not (sheet.annotator or sheet.named.label) and len(_people(sheet)) > 1


def convert(sheet: Sheet) -> pd.DataFrame:
    people = _people(sheet)
    about = rows_as_items(sheet, [name for columns in people.values() for name in columns])
    marks = pd.concat([sheet.table[list(own)].rename(columns=own) for own in people.values()], ignore_index=True)
    rows = pd.concat([about.assign(annotator=person) for person in people], ignore_index=True)
    long = with_marks(rows, marks, sheet.source, graded=sheet.graded, blank_is_gap=True)
    sheet.notes += [f"Read as the annotators {listed(people)}.", reading_note(long, marks.columns, "a column")]
    return long


def _people(sheet: Sheet) -> dict[str, dict[str, str]]:
    return {
        person: columns
        for person, columns in sheet.rated_groups.items()
        if person and len(columns) > 1 and not is_derived(person)
        if any(marks_in(sheet.table[name]) for name in columns)
    }
