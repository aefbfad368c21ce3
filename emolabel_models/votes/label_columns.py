"""Which of a table's columns hold answers, where no name says so."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from emolabel_config.wording import known_emotion, label_key
from emolabel_models.votes.answers import split_answers, stored_choices
from emolabel_models.votes.cells import NO_VALUE, factorize
from emolabel_models.votes.columns import SYNONYMS, with_standard_names

YES, NO = frozenset({"true", "yes", "1", "1.0", "x"}), frozenset({"false", "no", "0", "0.0"})
_LONGEST_LABEL = 80
# Columns that hold the same labels as the annotators', or the same numbers, and are no one's own answers.
_DERIVED = {
    *("final", "majority", "consensus", "adjudicated", "agreed", "resolved", "gold", "truth"),
    *("prediction", "predicted", "model", "conf", "confidence", "certainty", "agree", "agreement"),
    *("count", "total", "batch", "round", "split", "fold"),
}


def answer_columns(table: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The largest group of columns that draw on one set of labels, and the others that might have been in it."""
    table = with_standard_names(table, {}).drop(columns=list(SYNONYMS), errors="ignore")
    alike = [name for name in table.columns if looks_like_labels(table[name])]
    own = [name for name in alike if not _is_derived(name)]
    # With no people to compare, it is the models or the rounds that are meant.
    vocabularies = {name: _vocabulary(table[name]) for name in (own if len(own) > 1 else alike)}
    columns_using = Counter(label for vocabulary in vocabularies.values() for label in vocabulary)
    if not columns_using or max(columns_using.values()) < 2:
        return [], alike
    commonest = max(columns_using, key=columns_using.__getitem__)
    labels = {label for vocabulary in vocabularies.values() if commonest in vocabulary for label in vocabulary}
    shared = {label for label in labels if columns_using[label] > 1}
    if all(map(known_emotion, shared)):  # Someone may always give an emotion that nobody else does.
        shared.update(filter(known_emotion, columns_using))
    chosen = [
        name
        for name, vocabulary in vocabularies.items()
        if vocabulary and 3 * sum(vocabulary[label] for label in shared) >= vocabulary.total()
    ]
    return (chosen, [name for name in alike if name not in chosen]) if len(chosen) > 1 else ([], alike)


def are_texts(headings: list[str]) -> bool:
    """Whether columns are headed by the texts themselves, as a form's questions are, and not by people."""
    return bool(headings) and np.median([len(heading.split()) for heading in headings]).item() >= 4


def tick_columns(table: pd.DataFrame) -> list[str]:
    """The columns that are each named for an emotion and say yes or no to it."""
    named = [name for name in table.columns if known_emotion(name)]
    ticks = [name for name in named if set(map(label_key, factorize(table[name])[1])) <= YES | NO | NO_VALUE]
    return ticks if len(ticks) > 1 else []


def looks_like_labels(column: pd.Series) -> bool:
    """Whether a column holds a few short values, and not ids, prose or spans."""
    codes, texts = factorize(column)
    if len(texts) > max(40, len(codes) / 2) and not any(text.startswith('{"choices"') for text in texts):
        return False
    choices = {choice for text in texts for choice in stored_choices(text)}
    return bool(choices) and all(len(choice) <= _LONGEST_LABEL and not starts_json(choice) for choice in choices)


def starts_json(cell: str) -> bool:
    return cell.startswith(('{"', "[{"))


def _is_derived(heading: str) -> bool:
    words = re.findall(r"[^\W\d_]+", label_key(heading))
    return not are_texts([heading]) and not _DERIVED.isdisjoint(words)


def _vocabulary(column: pd.Series) -> Counter[str]:
    codes, wordings = factorize(column)
    vocabulary: Counter[str] = Counter()
    for labels, count in zip(split_answers(wordings), np.bincount(codes).tolist(), strict=True):
        vocabulary.update({key: count for label in labels if (key := label_key(label)) not in NO_VALUE})
    return vocabulary
