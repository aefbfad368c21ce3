"""Which labels, or levels, do annotators mix up? As Krippendorff's coincidences, where a vote counts once."""

import numpy as np
import pandas as pd

from emolabel_models.agreement.counts import Counts
from emolabel_models.votes.cells import MISSING, as_text, ratio
from emolabel_models.votes.levels import Levels
from emolabel_models.votes.votes import Votes

_MOST_LEVELS = 12


def label_coincidences(votes: Votes) -> tuple[pd.DataFrame, pd.Series]:
    """How often one annotator's label (row) met another's (column), and each label's meetings.

    Where answers have several labels, two labels meet only if each person left out the other's.
    """
    answers = votes.answers
    met = Counts.of(votes.item, votes.answer, len(answers.names)).coincidences()
    first, second = np.nonzero(met)
    one, other, weight = answers.membership[first], answers.membership[second], met[first, second]
    matrix = (one & ~other).T * weight @ (other & ~one) + np.diag(weight @ (one & other))
    uses = pd.Series(weight @ one, answers.labels).astype(float)
    uses = uses[uses > 0]
    return pd.DataFrame(matrix, answers.labels, answers.labels).loc[uses.index, uses.index], uses


def mix_ups(votes: Votes) -> pd.DataFrame:
    """By pair of labels that met, commonest first: its `share` of all mix-ups, and whether it `stands_out`.

    It does where the two are mixed up clearly more often than their use alone would explain, or are the only labels.
    """
    met, uses = label_coincidences(votes)
    if votes.kind != "one":  # There, "no emotion" meets every label that someone left out.
        uses = uses[~uses.index.isin(np.array(votes.answers.labels)[votes.answers.neutral])]
    first, second = np.triu_indices(len(uses), 1)
    mixed, even = met.loc[uses.index, uses.index].to_numpy()[first, second], np.outer(uses, uses)[first, second]
    even = even * ratio(mixed.sum(), even.sum())
    clear = (mixed > 1.5 * even) & (mixed > even + 3 * np.sqrt(even)) | (len(uses) == 2 and votes.kind == "one")
    pairs = pd.MultiIndex.from_arrays([uses.index[first], uses.index[second]])
    table = pd.DataFrame({"share": ratio(mixed, mixed.sum()), "stands_out": clear}, pairs)
    return table[mixed > 0].sort_values("share", ascending=False, kind="stable")


def level_coincidences(votes: Votes, levels: Levels) -> pd.DataFrame:
    """How often each two of the `levels` met, over all scales. It is empty where there are too many steps."""
    steps, values = pd.factorize(levels.given.ravel(), sort=True)
    if len(values) > _MOST_LEVELS:
        return pd.DataFrame()
    names, matrix = list(map(as_text, values.tolist())), np.zeros((len(values), len(values)))
    for step in steps.reshape(levels.given.shape):
        if (rated := step != MISSING).any():
            matrix += Counts.of(votes.item[rated], step[rated], len(names)).coincidences()
    used = np.flatnonzero(matrix.sum(axis=1))
    return pd.DataFrame(matrix, index=names, columns=names).iloc[used, used]
