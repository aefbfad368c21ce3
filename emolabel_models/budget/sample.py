"""The random sample. Votes on chosen items may train a model, but only sampled ones can measure it."""

import numpy as np

from emolabel_config.emotions import label_key
from emolabel_models.tables.columns import column_named
from emolabel_models.votes.cells import YES, Mask, map_cells
from emolabel_models.votes.votes import Votes

SAMPLED = "sampled"
"""The column that marks a blind vote on an item that was drawn at random from the whole corpus."""


def sampled_votes(votes: Votes) -> Mask:
    """Which of the `votes` are marked as sampled."""
    marks = votes.column(column_named(votes.source, [SAMPLED]) or SAMPLED)
    if marks is None:
        return np.zeros(len(votes), dtype=bool)
    return map_cells(marks, lambda cell: label_key(cell) in YES, bool).astype(bool)
