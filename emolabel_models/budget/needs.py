"""How much each item needs another answer, and when it is settled.

The label is always the consensus of people. The model's guess only says how far to doubt it. The doubt is not the
consensus's own, whose table for each annotator grows too sure of itself where most items have a single vote.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from emolabel_config.answer import split_labels
from emolabel_models.budget.guesses import Guesses
from emolabel_models.confidence.ballots import Ballots, softmax
from emolabel_models.confidence.consensus import Consensus, find_consensus
from emolabel_models.confidence.trust import USUAL_SCORE, Trust
from emolabel_models.votes.cells import MISSING, Codes, Floats, Mask, named, totals
from emolabel_models.votes.levels import Levels
from emolabel_models.votes.votes import Votes

SETTLED_CONFIDENCE, MOST_ANSWERS = 0.9, 5
PAIRS_NEEDED = 30
"""Calibration takes this many sampled items with two answers or more."""
# Each answer that an item already has makes the next one less likely to change its label.
DIMINISHING = 0.25
# How many pairs of votes it takes to half believe what they show.
_PRIOR_PAIRS = 15
_LEAST_CHANCE = 0.005
# The model doubts a label that it makes this much less likely to be right.
_MODEL_DOUBT = 0.1


@dataclass(frozen=True, eq=False)
class Needs:
    """The arrays follow `votes.items`."""

    votes: Votes
    priority: Floats
    """What one more answer is worth. It is 0 where a seed or an adjudicator has decided."""
    reason: NDArray[np.object_]
    confidence: Floats
    """The chance that the item's consensus is what many more people would say."""
    settled: Mask
    calibrated: bool
    """Whether the agreement within the random sample has set the scale of `confidence`."""
    label: NDArray[np.object_]
    """The consensus's, except that the model helps to choose among tied answers."""

    @property
    def accuracy(self) -> float:
        return float(self.confidence.mean())


class _Doubts(NamedTuple):
    confidence: Floats
    by_model: Mask
    calibrated: bool
    label: NDArray[np.object_]


def find_needs(votes: Votes, guesses: Guesses | None = None) -> Needs:
    """Weigh each item's votes, their annotators' scores and the model's guess.

    Args:
        votes: Answers of any kind.
        guesses: For some or all of the items, from fits that did not see their votes.
    """
    consensus = find_consensus(votes)
    votes, trust = consensus.ranks.votes, consensus.ranks.trust
    doubts = (
        _about_labels(consensus, trust, guesses)
        if isinstance(trust, Trust)
        else _about_levels(consensus, trust.levels, guesses)
    )
    decided = (votes.seed != MISSING) | (votes.decision != MISSING)
    confidence, count = np.where(decided, 1, doubts.confidence), totals(votes.item, size=len(votes.items))
    settled = (confidence >= SETTLED_CONFIDENCE) | (count >= MOST_ANSWERS)
    priority = np.where(decided, 0, (1 - confidence + 1e-9) * count.clip(min=1) ** -DIMINISHING)
    reason = _reasons(consensus, decided, count, doubts.by_model)
    return Needs(votes, priority, reason, confidence, settled, doubts.calibrated, doubts.label)


def label_marks(cells: pd.Series, labels: Sequence[str]) -> Mask:
    """By cell and label, whether these `cells` of a consensus have it."""
    codes, distinct = pd.factorize(cells)
    marks = [np.isin(labels, split_labels(cell, labels)) for cell in distinct]
    return np.array(marks, dtype=bool).reshape(-1, len(labels))[codes]


def _reasons(consensus: Consensus, decided: Mask, count: Floats, by_model: Mask) -> NDArray[np.object_]:
    ranks, items = consensus.ranks, consensus.items
    votes = ranks.votes
    scores = (ranks.trust.scores * ranks.trust.gates)[votes.annotator]
    differ = (pd.Series(votes.exact[0]).groupby(votes.item).nunique() > 1).reindex(items.index, fill_value=False)
    found = {
        "already decided": decided,
        "the levels differ": differ.to_numpy() & bool(votes.levels),
        "tied votes": items["tie"].to_numpy() & (count > 1),
        "people disagree": differ.to_numpy(),
        "only low-scoring annotators answered": totals(votes.item, scores >= 0.6 * scores.mean(), len(count)) == 0,
        "the model expects another answer": by_model,
        "only one answer": count == 1,
    }
    return np.select(list(found.values()), list(found), "all answers agree").astype(object)


def _about_levels(consensus: Consensus, levels: Levels, guesses: Guesses | None) -> _Doubts:
    belief, cells = consensus.items["confidence"].to_numpy(), consensus.items["label"].to_numpy(object)
    if guesses is None:
        return _Doubts(belief, np.zeros(len(belief), dtype=bool), False, cells)
    decided = consensus.items[list(consensus.names)].to_numpy(float, na_value=np.nan)
    gaps = levels.scaled(np.abs(guesses.about(consensus.ranks.votes.items, levels.names) - decided).T)
    # A gap of a third of the range is usual, and leaves the doubt as it is.
    gap = np.nan_to_num(np.fmax.reduce(gaps), nan=1 / 3)
    return _Doubts(belief ** (0.5 + 1.5 * gap), gap > 0.5, False, cells)


def _about_labels(consensus: Consensus, trust: Trust, guesses: Guesses | None) -> _Doubts:
    """With several labels to an answer, each label of an item is judged as a yes or no."""
    ballots = trust.ballots
    shares = _tables(ballots, slice(None), np.ones((1, len(ballots.item))))[..., 0].T + 1
    shares /= shares.sum(axis=0)
    evidence, calibrated = _evidence(trust, shares)
    usual = np.tile(np.log(shares), len(ballots.votes.items))
    by_text = np.nan_to_num(np.log(_chances(ballots, guesses) + _LEAST_CHANCE) - usual) if guesses else 0
    label = _labels(ballots, consensus.items["label"])
    informed, uninformed = (
        softmax(usual + evidence + text)[label, np.arange(len(label))].reshape(-1, ballots.per_vote).prod(axis=1)
        for text in (by_text, 0)
    )
    cells = consensus.items["label"].to_numpy(object)
    if guesses and ballots.per_vote == 1:
        counts = totals(ballots.label * len(label) + ballots.item, size=evidence.size).reshape(evidence.shape)
        likeliest = np.where(counts == counts.max(axis=0), usual + evidence + by_text, -np.inf).argmax(axis=0)
        tied = consensus.items["tie"] & (consensus.items["decided_by"] == "votes")
        cells = np.where(tied, named(likeliest, ballots.votes.answers.names), cells)
    return _Doubts(informed, informed < uninformed - _MODEL_DOUBT, calibrated, cells)


def _labels(ballots: Ballots, cells: pd.Series) -> Codes:
    """The consensus's cells, as the label of each of the ballots' items."""
    answers = ballots.votes.answers
    if ballots.per_vote == 1:
        return pd.Index(answers.names).get_indexer(pd.Index(cells))
    return label_marks(cells, answers.labels).astype(np.intp).ravel()


def _chances(ballots: Ballots, guesses: Guesses) -> Floats:
    votes = ballots.votes
    if ballots.per_vote == 1:
        return guesses.about(votes.items, [*votes.answers.names, ""][: ballots.label_count]).T
    yes = guesses.about(votes.items, votes.answers.labels).ravel()
    return np.stack([1 - yes, yes])


def _tables(ballots: Ballots, rows: Codes | slice, values: Floats) -> Floats:
    """Sum each row of `values` over these ballots, by their question (a label's yes or no, or the one) and label."""
    cell = ballots.item[rows] % ballots.per_vote * ballots.label_count + ballots.label[rows]
    sums = [totals(cell, row, ballots.per_vote * ballots.label_count) for row in values]
    return np.stack(sums, axis=-1).reshape(ballots.per_vote, ballots.label_count, -1)


def _pairs(ballots: Ballots, counted: Mask) -> Floats:
    """By question and label, how often another `counted` ballot on the item has each label."""
    rows = np.flatnonzero(counted & (totals(ballots.item, counted)[ballots.item] > 1))
    item, label = ballots.item[rows], ballots.label[rows]
    own = label == np.arange(ballots.label_count)[:, None]
    others = np.array([totals(item, each)[item] - each for each in own]) / (totals(item)[item] - 1)
    return _tables(ballots, rows, others)


def _skill(pairs: Floats, shares: Floats) -> float:
    """The chance that a person knows the label and does not guess. Two such people's kappa is its square."""
    count, luck = pairs.sum(axis=2), shares.T
    beyond, room = np.trace(pairs, axis1=1, axis2=2).sum() - np.sum(count * luck), np.sum(count * (1 - luck))
    return float(np.sqrt(np.clip((beyond + _PRIOR_PAIRS * USUAL_SCORE**2) / (room + _PRIOR_PAIRS), 0.01, 0.98)))


def _evidence(trust: Trust, shares: Floats) -> tuple[Floats, bool]:
    """By label and item, what the votes add to its log-odds, and whether the sample has calibrated that.

    All pairs of votes show which labels are hard, and what they are taken for. But chosen items are the hard ones and
    make people look worse than they are, so the team's overall skill comes from the sampled pairs alone.
    """
    ballots, luck, same = trust.ballots, shares.T, np.eye(trust.ballots.label_count)
    pairs = _pairs(ballots, np.ones(len(ballots.item), dtype=bool))
    is_sampled = ballots.votes.sampled
    calibrated = bool(np.sum(totals(ballots.votes.item, is_sampled) > 1) >= PAIRS_NEEDED)
    overall = _skill(pairs, shares)
    team = _skill(_pairs(ballots, is_sampled[ballots.vote]), shares) if calibrated else overall

    count, agreeing = pairs.sum(axis=2), np.diagonal(pairs, axis1=1, axis2=2)
    kappa = (agreeing - count * luck + _PRIOR_PAIRS * overall**2) / (count * (1 - luck) + _PRIOR_PAIRS)
    hardness = np.log(kappa.clip(0.01, 0.98)) / 2 / np.log(overall)
    mistaken = (pairs + _PRIOR_PAIRS / 3 * luck[:, None]) * (1 - same)
    mistaken = mistaken / mistaken.sum(axis=2, keepdims=True) * (1 - luck[..., None]) + same * luck[..., None]

    scores, question = (trust.scores * trust.gates).clip(0.01, 0.98)[ballots.annotator], ballots.item % ballots.per_vote
    skill = (scores ** (np.log(team) / np.log(scores.mean()) * hardness[question, ballots.label])).clip(max=0.98)
    evidence = np.empty((ballots.label_count, len(ballots.seed)))
    for label, row in enumerate(evidence):
        by_guess = skill * mistaken[question, ballots.label, label] + (1 - skill) * luck[question, label]
        chance = skill * (ballots.label == label) + (1 - skill) * by_guess
        row[:] = totals(ballots.item, np.log(chance / luck[question, label]), len(row))
    return evidence, calibrated
