"""Telling what a setup did from what practice did.

People get faster, and their labels drift, as they work. So a setup can be credited only where it did not simply
follow the baseline (`follows_one_way`), and then by comparing votes at the same stage of the work (`contrasts`).
"""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from emolabel_config.errors import EmoLabelError
from emolabel_models.votes.cells import Codes, Floats, Mask, ratio, totals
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
    people, crossings = int(person.max()) + 1, []
    kinds = [(person[rows], earlier[rows]) for rows in map(np.flatnonzero, (first, second))]
    for (who_before, before), (who_after, after) in (kinds, kinds[::-1]):
        start, end = np.full(people, len(person)), np.full(people, -1)
        np.minimum.at(start, who_before, before)
        np.maximum.at(end, who_after, after)
        early, late = who_before[before < end.take(who_before)], who_after[after > start.take(who_after)]
        count = np.minimum(totals(early, size=people), totals(late, size=people))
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
    count, groups, setups = len(outcome), int(group.max()) + 1, int(setup.max()) + 1
    uses = np.bincount(earlier)
    stage = ((np.cumsum(uses) - uses) * np.clip(count // _VOTES_A_STAGE, 1, _MOST_STAGES) // count)[earlier]
    stages = int(stage.max()) + 1
    # The design has a row for each setup at each stage, and columns of length 1 over the votes.
    cell = setup * stages + stage
    design = np.hstack([np.eye(setups).repeat(stages, axis=0), np.tile(np.eye(stages), (setups, 1))])
    design[:, 0], in_cell = 0, totals(cell, size=len(design))
    lengths = np.sqrt(in_cell @ design + 1e-12)
    design /= lengths
    levels = [(1 / np.sqrt(totals(group) + 1e-12))[group]]
    if own_pace:
        pace = np.sqrt(earlier)
        pace -= ratio(totals(group, pace), totals(group))[group]
        levels.append(pace / np.sqrt(totals(group, pace**2) + 1e-12)[group])

    # A group's `levels` are orthonormal, so the groups drop out and leave a small system (Frisch-Waugh).
    def within(values: Floats) -> Floats:
        for level in levels:
            along = totals(group, level * values).take(group)
            along *= level
            values = np.subtract(values, along, out=along)
        return values

    normal = design.T * in_cell @ design
    for level in levels:
        by_factor = [
            totals(group * size + codes, level, groups * size).reshape(groups, size)
            for codes, size in ((setup, setups), (stage, stages))
        ]
        by_factor[0][:, 0] = 0
        overlap = np.hstack(by_factor)
        normal -= overlap.T @ overlap / np.outer(lengths, lengths)
    sizes, axes = np.linalg.eigh(normal)
    known = axes[:, sizes > 1e-8]
    inverse = known / sizes[sizes > 1e-8] @ known.T
    fitted = inverse @ (totals(cell, within(outcome), len(design)) @ design)
    errors = within(outcome - (design @ fitted)[cell])
    spare = max(0, count - round(sum(level @ level for level in levels)) - known.shape[1])
    clusters = int(np.count_nonzero(np.bincount(cluster)))

    found = []
    for place, size in enumerate(lengths[1:setups], 1):
        if (known[place] ** 2).sum() < 1 - 1e-6:  # The setup cannot be told from the groups and stages.
            found.append(Contrast())
            continue
        influence = within((design @ inverse[place])[cell]) * errors / size
        alone = (influence**2).sum() * count / spare if spare else np.nan
        together = (totals(cluster, influence) ** 2).sum() * clusters / max(clusters - 1, 1)
        found.append(Contrast(float(fitted[place] / size), float(np.sqrt(np.maximum(alone, together))), spare))
    return found
