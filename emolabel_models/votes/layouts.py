"""Tables that people make themselves: a row a vote, a column an annotator, or a form's row a person."""

import re

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_config.wording import known_emotion, label_key
from emolabel_models.phrases import listed
from emolabel_models.tables.columns import column_named
from emolabel_models.votes.answers import SEPARATOR
from emolabel_models.votes.cells import as_text, cell_texts, map_cells
from emolabel_models.votes.columns import SYNONYMS, Layout, chosen_column, with_standard_names
from emolabel_models.votes.label_columns import YES, answer_columns, are_texts, tick_columns

BY_ROW = "numbered by row"
"""In a table's `attrs`: its items have no ids of their own."""
_TOTALS = re.compile(r"(totals?|grand total|sum|mean|average):?[-\d.,% ]*")


def from_plain_table(
    table: pd.DataFrame, layout: Layout, source: str, owner: str | None = None
) -> tuple[pd.DataFrame, list[str]]:
    """The long table, and notes on how it was read. `owner` names the annotator of a table that names none."""
    if len(table) > 1 and _TOTALS.fullmatch(label_key(" ".join(map(as_text, table.iloc[-1])))):
        long, notes = _to_long(table.iloc[:-1], layout, source, owner)
        return long, [f"The last row of {source} holds totals, and is left out.", *notes]
    return _to_long(table, layout, source, owner)


def _to_long(table: pd.DataFrame, layout: Layout, source: str, owner: str | None) -> tuple[pd.DataFrame, list[str]]:
    def find(name: str, given: str | None) -> str | None:
        return chosen_column(table, given, source) if given else column_named(table, SYNONYMS[name])

    item, label = find("item", layout.item), find("label", layout.label or layout.question) or _turk_answer(table)
    if layout.annotator and "," in layout.annotator and layout.annotator not in table:
        people = [chosen_column(table, name.strip(), source) for name in layout.annotator.split(",")]
        return _from_wide(table, item, people), []
    annotator, notes = find("annotator", layout.annotator), []
    if label is None and (annotator or owner) and (ticks := tick_columns(table)):
        table, label = table.drop(columns=ticks).assign(label=_ticked(table[ticks])), "label"
        notes.append(f"Read as a column for each label: {listed(ticks)}.")
    elif annotator is None or label is None:
        columns, others = answer_columns(table.drop(columns=[name for name in (item, label, annotator) if name]))
        rows_are_people = bool(annotator or not item) if are_texts(columns) else bool(annotator and not item)
        if columns and rows_are_people and not (label or column_named(table, SYNONYMS["text"])):
            return _from_form(table, annotator, columns), [
                f"Read as a row for each annotator, on {len(columns):,} texts."
            ]
        if columns and annotator is None:
            _check_not_counts(columns, source)
            unread = f" No one's answers are taken from {listed(others)}." if others else ""
            return _from_wide(table, item, columns), [
                f"Read as a column for each annotator: {listed(columns)}.{unread}"
            ]
    if annotator is None and owner and label:
        table, annotator = table.assign(annotator=owner), "annotator"
        notes.append("Each file or sheet that names no annotator is taken for one person's work.")
    for name, column in (("annotator", annotator), ("label", label)):
        if column is None:
            raise _no_column(table, name, source)
    long = with_standard_names(table, {"item": item, "annotator": annotator, "label": label})
    if item is None and "text" not in long:
        raise _no_column(table, "item", source)
    if item and not layout.item and "text" in long and _numbers_the_votes(item, long):
        long, item = long.rename(columns={"item": item}), None
        notes.append("Each row has an id of its own, so items are told by their text.")
    return (long if item else long.assign(item=long["text"])), notes


def _numbers_the_votes(heading: str, long: pd.DataFrame) -> bool:
    if label_key(heading) != "id" or not long["item"].is_unique:
        return False
    texts = cell_texts(long["text"])
    return bool(texts.str.strip().all()) and texts.nunique() <= len(long) / 2


def _from_wide(table: pd.DataFrame, item: str | None, people: list[str]) -> pd.DataFrame:
    about = with_standard_names(table.drop(columns=people), {"item": item, "annotator": None, "label": None})
    if item is None:
        about["item"] = table.index.to_flat_index() if table.index.is_unique else range(len(table))
        about.attrs[BY_ROW] = isinstance(table.index, pd.RangeIndex)
    return _melted(about, table[people], "annotator")


def _from_form(table: pd.DataFrame, annotator: str | None, texts: list[str]) -> pd.DataFrame:
    annotator = annotator or column_named(table, ("name", "your name"))
    about = with_standard_names(table.drop(columns=texts), {"annotator": annotator, "text": None, "item": None})
    if annotator is None:
        about["annotator"] = [f"respondent {number}" for number in range(1, len(table) + 1)]
    long = _melted(about, table[texts], "item")
    return long.assign(text=long["item"])


def _melted(about: pd.DataFrame, answers: pd.DataFrame, headings_are: str) -> pd.DataFrame:
    """A row for each filled cell of `answers`, with its row of `about`."""
    filled = [map_cells(column, lambda cell: bool(cell.strip()), bool) for _, column in answers.items()]
    rows, columns = np.nonzero(np.column_stack(filled))
    labels = answers.to_numpy(dtype=object)[rows, columns]
    return about.take(rows).assign(**{headings_are: answers.columns.to_numpy(dtype=object)[columns], "label": labels})


def _ticked(ticks: pd.DataFrame) -> list[str]:
    marks = [map_cells(column, lambda cell: label_key(cell) in YES, bool) for _, column in ticks.items()]
    patterns, pattern = np.unique(np.column_stack(marks), axis=0, return_inverse=True)
    answers = [SEPARATOR.join(ticks.columns[each]) for each in patterns]
    return [answers[each] for each in pattern.ravel().tolist()]


def _turk_answer(table: pd.DataFrame) -> str | None:
    answers = [name for name in table.columns if name.startswith("Answer.")]
    return answers[0] if len(answers) == 1 else None


def _check_not_counts(columns: list[str], source: str) -> None:
    # One person may be called Joy, and a second Hope.
    if sum(map(bool, map(known_emotion, columns))) > max(2, len(columns) / 2):
        raise EmoLabelError(
            f"{source} has a column for each label ({listed(columns, 4)}), and does not say who chose them. "
            "Give a row for each vote, with item, annotator and label."
        )


def _no_column(table: pd.DataFrame, name: str, source: str) -> EmoLabelError:
    return EmoLabelError(
        f"{source} has no {name} column (found: {listed(table.columns)}). Name it with --{name} COLUMN."
    )
