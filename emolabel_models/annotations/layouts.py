"""Tables that people make themselves: long (a row a vote) or wide (a column an annotator)."""

from collections import Counter

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_config.wording import label_key
from emolabel_models.annotations.answers import split_answers
from emolabel_models.annotations.cells import NO_VALUE, factorize, map_cells
from emolabel_models.annotations.columns import SYNONYMS, Layout, chosen_column, with_standard_names
from emolabel_models.annotations.flat_exports import looks_like_labels
from emolabel_models.phrases import listed
from emolabel_models.tables.columns import column_named


def from_plain_table(table: pd.DataFrame, layout: Layout, source: str) -> tuple[pd.DataFrame, list[str]]:
    """The long table, and notes on how it was read."""

    def find(name: str, given: str | None) -> str | None:
        return chosen_column(table, given, source) if given else column_named(table, SYNONYMS[name])

    item, label = find("item", layout.item), find("label", layout.label or layout.question)
    if layout.annotator and "," in layout.annotator and layout.annotator not in table:
        people = [chosen_column(table, name.strip(), source) for name in layout.annotator.split(",")]
        return _from_wide(table, item, people), []
    if (annotator := find("annotator", layout.annotator)) is None:
        if people := _annotator_columns(table.drop(columns=[name for name in (item, label) if name])):
            return _from_wide(table, item, people), [f"Read as a column for each annotator: {listed(people)}."]
        raise _no_column(table, "annotator", source)
    if label is None:
        raise _no_column(table, "label", source)
    long = with_standard_names(table, {"item": item, "annotator": annotator, "label": label})
    if item is None and "text" not in long:
        raise _no_column(table, "item", source)
    return (long if item else long.assign(item=long["text"])), []


def _from_wide(table: pd.DataFrame, item: str | None, people: list[str]) -> pd.DataFrame:
    about = with_standard_names(table.drop(columns=people), {"item": item, "annotator": None, "label": None})
    if item is None:
        about["item"] = np.arange(1, len(table) + 1)
    filled = [map_cells(table[person], lambda cell: bool(cell.strip()), bool) for person in people]
    rows, columns = np.nonzero(np.column_stack(filled))
    answers = table[people].to_numpy(dtype=object)[rows, columns]
    return about.iloc[rows].assign(annotator=np.array(people, dtype=object)[columns], label=answers)


def _annotator_columns(table: pd.DataFrame) -> list[str]:
    """The largest group of columns that draw on one set of labels."""
    table = with_standard_names(table, {}).drop(columns=list(SYNONYMS), errors="ignore")
    vocabularies = {name: _vocabulary(table[name]) for name in table.columns if looks_like_labels(table[name])}
    columns_using = Counter(label for vocabulary in vocabularies.values() for label in vocabulary)
    if not columns_using or max(columns_using.values()) < 2:
        return []
    commonest = max(columns_using, key=columns_using.__getitem__)
    labels = {label for vocabulary in vocabularies.values() if commonest in vocabulary for label in vocabulary}
    shared = {label for label in labels if columns_using[label] > 1}
    people = [
        name
        for name, vocabulary in vocabularies.items()
        if vocabulary and 3 * sum(vocabulary[label] for label in shared) >= vocabulary.total()
    ]
    return people if len(people) > 1 else []


def _vocabulary(column: pd.Series) -> Counter[str]:
    codes, wordings = factorize(column)
    vocabulary: Counter[str] = Counter()
    for labels, count in zip(split_answers(wordings), np.bincount(codes).tolist(), strict=True):
        vocabulary.update({key: count for label in labels if (key := label_key(label)) not in NO_VALUE})
    return vocabulary


def _no_column(table: pd.DataFrame, name: str, source: str) -> EmoLabelError:
    return EmoLabelError(
        f"{source} has no {name} column (found: {listed(table.columns)}). Name it with --{name} COLUMN."
    )
