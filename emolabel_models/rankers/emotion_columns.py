"""Labelled texts with a column for each emotion, as BRIGHTER publishes them and `emolabel consensus` writes them."""

import numpy as np
import pandas as pd

from emolabel_config.answer import Answer
from emolabel_config.emotions import known_emotion, label_key
from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import Scheme
from emolabel_models.votes.cells import NO, YES, as_text
from emolabel_models.votes.levels import level_column, read_levels

_MARKS = dict.fromkeys(YES, "1") | dict.fromkeys(NO, "0")
_PREFIX = level_column("intensities", "")


def emotion_columns(headings: list[str], scheme: Scheme | None) -> dict[str, str]:
    """By heading, the label that a column is about. It is empty unless there are two or more.

    Args:
        headings: A table's headings.
        scheme: Its labels come back in their own spelling. Other known emotions come back as they stand.

    >>> emotion_columns(["id", "Anger", "anger_mean", "intensity_joy"], None)
    {'Anger': 'Anger', 'intensity_joy': 'joy'}
    """
    wordings = {heading: str(heading).strip().removeprefix(_PREFIX) for heading in headings}
    exact = {heading: name for heading, wording in wordings.items() if scheme and (name := scheme.find(wording))}
    unmatched = {known_emotion(name): name for name in (scheme.names if scheme else ()) if name not in exact.values()}
    found = {
        heading: exact.get(heading) or unmatched.pop(known_emotion(wording), wording)
        for heading, wording in wordings.items()
        if heading in exact or known_emotion(wording)
    }
    return found if len(found) > 1 else {}


def _says_none(label: str, scheme: Scheme) -> bool:
    return label == scheme.neutral if label in scheme.names else Answer(label).is_neutral


def answers_by_row(table: pd.DataFrame, columns: dict[str, str], scheme: Scheme) -> list[Answer | None]:
    """Each row's answer. An emotion with no column or with an empty cell was not rated, and has the level NaN.

    Args:
        table: The labelled texts.
        columns: What `emotion_columns` found.
        scheme: The labels.
    """
    marks = table[list(columns)].map(lambda cell: _MARKS.get(label_key(as_text(cell)), as_text(cell)))
    levels = read_levels(marks, list(columns)).T
    if (levels < 0).any() or (levels >= 1).all():
        raise EmoLabelError(
            f"{table.attrs.get('source', 'The table')} has levels from {np.nanmin(levels):g}. "
            "Write 0 where an emotion is absent, and higher numbers where it is there."
        )
    is_answered = ~np.isnan(levels).all(axis=1)
    if not (levels == 0).any():  # Only what applies was marked, so a row with no mark says "no emotion".
        levels = np.nan_to_num(levels)
        is_answered |= is_answered.any() and not any(_says_none(name, scheme) for name in columns.values())
    answers: list[Answer | None] = []
    for row, answered in zip(levels.tolist(), is_answered.tolist(), strict=True):
        given = dict.fromkeys(scheme.emotions, np.nan) | dict(zip(columns.values(), row, strict=True))
        kept = {name: level for name, level in given.items() if level and not _says_none(name, scheme)}
        answers.append(Answer(kept) if answered else None)
    return answers
