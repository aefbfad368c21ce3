"""Labelled texts with a column for each emotion, as BRIGHTER publishes them and `emolabel consensus` writes them."""

import numpy as np
import pandas as pd

from emolabel_config.answer import Answer
from emolabel_config.emotions import known_emotion
from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import Scheme
from emolabel_models.votes.levels import level_answers, level_column, read_levels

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
    levels, names = read_levels(table, list(columns)), list(columns.values())
    if (levels < 0).any() or (levels >= 1).all():
        raise EmoLabelError(
            f"{table.attrs.get('source', 'The table')} has levels from {np.nanmin(levels):g}. "
            "Write 0 where an emotion is absent, and higher numbers where it is there."
        )
    boxes, answered = {name for name in names if _says_none(name, scheme)}, ~np.isnan(levels).all(axis=0)
    if not (levels == 0).any():  # Only what applies was marked, so a row with no mark says "no emotion".
        levels[np.isnan(levels) & (answered | (answered.any() and not boxes))] = 0
    unrated = {name: np.nan for name in scheme.emotions if name not in names}
    pattern, found = level_answers(levels, names, "intensities")
    answers = [
        None if answer is None else Answer({name: answer[name] for name in answer if name not in boxes} | unrated)
        for answer in found
    ]
    return [answers[code] for code in pattern.tolist()]
