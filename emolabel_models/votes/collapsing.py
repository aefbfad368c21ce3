"""Coarser readings of the wheel: its eight petals, or positive, negative and neutral."""

import pandas as pd

from emolabel_config import wheel
from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import Scheme, get_scheme, scheme_from_labels
from emolabel_config.wording import emotions, known_emotion, label_key
from emolabel_models.votes.answers import SEPARATOR, split_answers
from emolabel_models.votes.cells import NO_VALUE, factorize, named

_POLARITIES = ("positive", "negative", "neutral")


def collapsed_scheme(level: str) -> Scheme:
    if level not in ("petals", "polarity"):
        raise EmoLabelError(f"Labels cannot be collapsed to {level!r}. Use petals or polarity.")
    return get_scheme("plutchik") if level == "petals" else scheme_from_labels(_POLARITIES)


def collapse_cells(column: pd.Series, level: str) -> pd.Series:
    """Each cell's labels at a coarser level. A blend is both of its petals, and surprise is neutral.

    >>> collapse_cells(pd.Series(["rage", "love"]), "petals").tolist()
    ['anger', 'joy|trust']
    >>> collapse_cells(pd.Series(["rage", "love", "surprise"]), "polarity").tolist()
    ['negative', 'positive', 'neutral']
    """
    codes, wordings = factorize(column)
    coarse = [
        SEPARATOR.join(dict.fromkeys(name for label in labels for name in _collapsed(label, level)))
        for labels in split_answers(wordings)
    ]
    return pd.Series(named(codes, coarse), index=column.index, dtype=str)


def _collapsed(label: str, level: str) -> tuple[str, ...]:
    key = label_key(label)
    if key in NO_VALUE:
        return ()
    emotion = known_emotion(label)
    if level == "petals" and emotion in wheel.POINTS:
        return wheel.petals_of(emotion) or (wheel.NEUTRAL,)
    if level == "polarity" and (key in _POLARITIES or emotion):
        polarity = emotions()[emotion]["polarity"] if emotion else key
        return (polarity if polarity in _POLARITIES else "neutral",)
    raise EmoLabelError(f"The label {label!r} has no known {level}, so it cannot be collapsed. Leave out --collapse.")
