"""Telling what a setup did from what practice did.

People get faster, and their labels drift, as they work. So a setup can be credited only where it did not simply
follow the baseline (`follows_one_way`), and then by comparing votes at the same stage of the work (`contrasts`).
"""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_models.votes.cells import Codes, Floats, Mask, totals
from emolabel_models.votes.times import time_order
from emolabel_models.votes.votes import Votes

ONE_WAY = (
    "everyone met the setups in the same order, so practice could explain any difference. "
    "Mix blind tasks in among the others, or use a Latin square"
)
NO_COMPARISON = "too few votes with a shortlist and without come from the same stage of the work"
# Twelve stages line up with a Latin square of two, three, four or six setups.
_MOST_STAGES, _VOTES_A_STAGE = 12, 20


class Contrast(NamedTuple):
    effect: float = np.nan
    error: float = np.nan
    spare: int = 0
    """The degrees of freedom that the fit leaves."""


def work_order(votes: Votes) -> Codes:
    """The `votes` by annotator, and each one's in the order of `created_at`, or else of the file."""
    if "created_at" in votes.source:
        with suppress(EmoLabelError):  # Dates that cannot be read are no reason to refuse every other figure.
            return time_order(votes.source, votes.rows, ("created_at",), votes.annotator)
    return np.argsort(votes.annotator.astype(np.min_scalar_type(len(votes.annotators))), kind="stable")


def experience(votes: Votes) -> Codes:
    """For each of the `votes`, how many its annotator had cast before it."""
    order, given = work_order(votes), np.bincount(votes.annotator)
    earlier = np.empty_like(order)
    earlier[order] = np.arange(len(order)) - np.repeat(np.cumsum(given) - given, given)
    return earlier


def follows_one_way(person: Codes, earlier: Codes, first: Mask, second: Mask) -> Mask:
    """For each person, whether their votes of one kind nearly all came before those of the other.

    Args:
        person: Each vote's annotator.
        earlier: Each vote's `experience`.
        first: The votes of one kind.
        second: The votes of the other.

    Returns:
        An entry for each person, and a last one for the team as a whole.
    """
    people, crossings = person.max() + 1, []
    for before, after in ((first, second), (second, first)):
        start, end = np.full(people, len(person)), np.full(people, -1)
        np.minimum.at(start, person[before], earlier[before])
        np.maximum.at(end, person[after], earlier[after])
        count = np.minimum(
            totals(person, before & (earlier < end[person])), totals(person, after & (earlier > start[person]))
        )
        crossings.append(np.append(count, count.sum()))
    one_way: Mask = 10 * np.minimum(*crossings) < np.maximum(*crossings)
    return one_way


def contrasts(
    outcome: Floats, setup: Codes, earlier: Codes, group: Codes, cluster: Codes, own_pace: bool = False
) -> list[Contrast]:
    """Each setup's effect against setup 0, by least squares with fixed effects for group and for stage of work.

    Args:
        outcome: What was measured on each vote.
        setup: Each vote's setup, numbered from 0, the baseline.
        earlier: Each vote's `experience`. Its quantiles are the stages, so practice may take any shape.
        group: Votes that have a level in common: one person's, or one item's.
        cluster: Votes whose errors may go together.
        own_pace: Whether each group also learns at a pace of its own.
    """
    from scipy import sparse

    def indicators(codes: Codes, values: Floats | None = None) -> Any:
        """A column for each code, of length 1."""
        values = np.ones(len(codes)) if values is None else values
        values = values / np.sqrt(totals(codes, values**2) + 1e-12)[codes]
        return sparse.csr_array((values, codes, np.arange(len(codes) + 1)))

    group, count = pd.factorize(group)[0], len(outcome)
    levels = indicators(group)
    if own_pace:
        pace = np.sqrt(earlier)
        levels = sparse.hstack([levels, indicators(group, pace - (totals(group, pace) / totals(group))[group])])
    uses = np.bincount(earlier)
    stage = ((np.cumsum(uses) - uses) * np.clip(count // _VOTES_A_STAGE, 1, _MOST_STAGES) // count)[earlier]
    design = sparse.hstack([indicators(setup)[:, 1:], indicators(stage)])

    # The columns of `levels` are orthonormal, so the groups drop out and leave a small system (Frisch-Waugh).
    def within(values: Floats) -> Floats:
        rest: Floats = values - levels @ (levels.T @ values)
        return rest

    overlap = levels.T @ design
    normal = (design.T @ design - overlap.T @ overlap).toarray()
    sizes, axes = np.linalg.eigh(normal)
    known = axes[:, sizes > 1e-8]
    inverse = known / sizes[sizes > 1e-8] @ known.T
    fitted = inverse @ (design.T @ within(outcome))
    errors = within(outcome - design @ fitted)
    spare = max(0, count - round((levels.data**2).sum()) - known.shape[1])
    clusters = int(np.count_nonzero(np.bincount(cluster)))

    found = []
    for place, size in enumerate(np.sqrt(totals(setup))[1:]):
        if (known[place] ** 2).sum() < 1 - 1e-6:  # The setup cannot be told from the groups and stages.
            found.append(Contrast())
            continue
        influence = within(design @ inverse[place]) * errors / size
        alone = (influence**2).sum() * count / spare if spare else np.nan
        together = (totals(cluster, influence) ** 2).sum() * clusters / max(clusters - 1, 1)
        found.append(Contrast(float(fitted[place] / size), float(np.sqrt(np.maximum(alone, together))), spare))
    return found
