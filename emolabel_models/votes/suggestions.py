"""What the model suggested for each vote, and whether the annotator saw it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from emolabel_config.answer import split_labels
from emolabel_config.emotions import known_emotion, label_key
from emolabel_models.setups import NO_SHORTLIST
from emolabel_models.votes.answers import split_answers
from emolabel_models.votes.cells import MISSING, NO_VALUE, Codes, Mask, factorize
from emolabel_models.votes.votes import Votes


@dataclass(frozen=True, eq=False)
class Suggestions:
    """Each array has an entry for each vote."""

    shown: Mask
    first: Codes
    """The model's first label, shown or not. MISSING where unknown; past the last label where nobody chose it."""
    took_first: Mask
    on_list: Mask
    """A neutral answer is, since screens show it after every shortlist."""


def read_suggestions(votes: Votes) -> Suggestions:
    """What was suggested for each vote.

    Args:
        votes: Where their table has `suggested` and no `shown`, it was shown in every setup but no-pre.
    """
    first, on_list = _read(votes, votes.column("suggested"))
    if (column := votes.column("shown")) is not None and not _is_flag(column):
        first_shown, on_screen = _read(votes, column)
        shown = first_shown != MISSING
        first, on_list = np.where(shown, first_shown, first), np.where(shown, on_screen, on_list)
    elif column is not None:
        codes, texts = factorize(column)
        shown = np.array([label_key(text) == "true" for text in texts])[codes] & (first != MISSING)
    else:
        setup, names = votes.setups
        shown = (first != MISSING) & np.array([name != NO_SHORTLIST for name in [*names, ""]])[setup]
    return Suggestions(shown, first, includes(votes, votes.answer, first), on_list)


def includes(votes: Votes, answers: Codes, labels: Codes) -> Mask:
    """Whether each answer includes the label beside it."""
    known = (labels >= 0) & (labels < len(votes.answers.labels))
    return known & votes.answers.membership[answers, np.where(known, labels, 0)]


def _is_flag(column: pd.Series) -> bool:
    keys = {label_key(text) for text in factorize(column)[1]} - NO_VALUE
    return bool(keys) and keys <= {"true", "false"}


def _read(votes: Votes, column: pd.Series | None) -> tuple[Codes, Mask]:
    if column is None:
        return np.full(len(votes), MISSING), np.zeros(len(votes), dtype=bool)
    labels = votes.answers.labels
    place_of = {label_key(label): place for place, label in enumerate(labels)}
    with_bars = [label for label in labels if len(split_labels(label)) > 1]
    codes, texts = factorize(column)
    first = np.full(len(texts), MISSING)
    listed = np.zeros((len(texts), len(labels) + 1), dtype=bool)
    for code, parts in enumerate(split_answers([*texts, *labels])[: len(texts)]):
        keys = [label_key(each) for part in parts for each in split_labels(part, with_bars)]
        places = [
            place_of.get(key, place_of.get(known_emotion(key) or "", len(labels)))
            for key in keys
            if key in place_of or key not in NO_VALUE
        ]
        first[code], listed[code, places] = places[0] if places else MISSING, True
    listed[:, :-1] |= votes.answers.neutral
    pair, pairs = pd.factorize(codes * len(votes.answers.names) + votes.answer, size_hint=1024)
    lists, answers = np.divmod(pairs, len(votes.answers.names))
    return first[codes], (listed[lists, :-1] & votes.answers.membership[answers]).any(axis=1)[pair]
