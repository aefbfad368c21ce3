"""From weighed votes to one answer an item, with a confidence that seeds calibrate by Platt scaling."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from emolabel_config.answer import Answer
from emolabel_models.confidence.ballots import Ballots
from emolabel_models.confidence.dawid_skene import LabelModel
from emolabel_models.votes.answers import Answers
from emolabel_models.votes.cells import MISSING, Codes, Floats, Mask, named, totals

SEEDS_NEEDED = 30
_TRIALS = 3000


class Verdicts(NamedTuple):
    answer: Codes
    """For each item."""
    belief: Floats
    """For each item, the model's own confidence."""
    names: list[str]
    """Of the answers. Past the votes' own come sets of labels that nobody chose as a whole."""
    chances: Floats
    """By item and label, the model's belief that the label is the answer, or is part of it."""


def decide(ballots: Ballots, model: LabelModel, rows: Codes | slice, item: Codes, items: int) -> Verdicts:
    """The likeliest answers.

    Args:
        ballots: The votes.
        model: What each ballot says of its item.
        rows: The ballots to go by.
        item: The item that each of them is for, numbered as `ballots` numbers its own.
        items: How many such items there are.
    """
    answers, label = ballots.votes.answers, ballots.label[rows]
    beliefs = model.beliefs(item, ballots.choices.of_vote[rows], label, items)
    if ballots.per_vote == 1:
        known = beliefs[: len(answers.names)]
        chances = known.T @ answers.membership if answers.multi_label else known.T
        return Verdicts(known.argmax(axis=0), beliefs.max(axis=0), list(answers.names), chances)

    yes, neutral = beliefs[1].reshape(-1, ballots.per_vote), answers.neutral
    gives_emotion = answers.membership[:, ~neutral].any(axis=1)[ballots.votes.answer[ballots.vote[rows]]]
    whole_item = item // ballots.per_vote
    blank = totals(whole_item, ~gives_emotion, len(yes)) / np.maximum(totals(whole_item, size=len(yes)), 1)
    chosen = (yes > 0.5) & ~neutral & (blank <= 0.5)[:, None]
    # With no emotion left, an item is neutral if anyone said so, and otherwise keeps its likeliest emotion.
    empty = np.flatnonzero(~chosen.any(axis=1))
    chosen[empty, np.where(neutral == (blank[empty, None] > 0), yes[empty], -1).argmax(axis=1)] = True
    sets, which = np.unique(np.packbits(chosen, axis=1), axis=0, return_inverse=True)
    written = [str(Answer(named(np.flatnonzero(row), answers.labels))) for row in np.unpackbits(sets, axis=1)]
    codes, names = pd.factorize(np.array([*answers.names, *written], dtype=object))
    belief = np.where(chosen, yes, 1 - yes)[:, ~neutral].prod(axis=1)
    return Verdicts(codes[len(answers.names) :][which], belief, names.tolist(), yes)


def without_contradictions(answers: Answers, names: list[str]) -> list[str]:
    """The verdicts' `names`, with "no emotion" dropped from any of the `answers` that also has an emotion."""
    emotions = answers.membership & ~answers.neutral
    names = list(names)
    for code in np.flatnonzero(emotions.any(axis=1) & (emotions != answers.membership).any(axis=1)):
        names[code] = str(Answer(named(np.flatnonzero(emotions[code]), answers.labels)))
    return names


def calibrate(belief: Floats, ballots: Ballots, model: LabelModel) -> Floats | None:
    """Each `belief` as a probability, by a logistic curve through the hits and misses on the seeds, if enough.

    Args:
        belief: For each item, the model's own confidence.
        ballots: The votes, with their seeds.
        model: The model that gave those beliefs.
    """
    sizes = totals(ballots.votes.item, ballots.counted, len(ballots.votes.items))
    seeds = np.flatnonzero((ballots.votes.seed != MISSING) & (sizes > 0))
    if len(seeds) < SEEDS_NEEDED:
        return None
    from scipy.optimize import minimize
    from scipy.special import expit

    claimed, right = _trials(ballots, model, seeds, sizes)
    odds, weight = _log_odds(claimed), len(seeds) / len(claimed)
    # One made-up hit and miss keep a perfect record from claiming certainty.
    target = np.where(right, 1 - 1 / (weight * right.sum() + 2), 1 / (weight * (~right).sum() + 2))

    def loss(curve: Floats) -> float:
        fitted = curve[0] * odds + curve[1]
        misfit = weight * (np.logaddexp(0, fitted) - target * fitted).sum()
        return float(misfit + (curve[0] - 1) ** 2 + curve[1] ** 2 / 4)

    slope, offset = minimize(loss, (1, 0), bounds=((0.01, None), (None, None))).x
    probability: Floats = expit(slope * _log_odds(belief) + offset)
    return probability


def _trials(ballots: Ballots, model: LabelModel, seeds: Codes, sizes: Floats) -> tuple[Floats, Mask]:
    """Seeds often get more votes than other items, so each is tried with as few as another item has."""
    votes, width, random = ballots.votes, ballots.per_vote, np.random.default_rng(0)
    rows = np.flatnonzero(ballots.seed[ballots.item] != MISSING)
    by_vote = rows[np.argsort(ballots.vote[rows], kind="stable")].reshape(-1, width)
    repeats = -(-_TRIALS // len(seeds))
    repeat, vote = np.divmod(random.permutation(repeats * len(by_vote)), len(by_vote))
    trial = repeat * len(seeds) + np.searchsorted(seeds, ballots.item[by_vote[vote, 0]] // width)
    others = sizes[(votes.seed == MISSING) & (sizes > 0)]
    wanted = random.choice(others if len(others) else sizes[seeds], repeats * len(seeds))
    kept = pd.Series(trial).groupby(trial).cumcount().to_numpy() < wanted[trial]
    item = trial[kept, None] * width + np.arange(width)
    tried = decide(ballots, model, by_vote[vote[kept]].ravel(), item.ravel(), len(wanted) * width)
    return tried.belief, tried.answer == np.tile(votes.seed[seeds], repeats)


def _log_odds(probability: Floats) -> Floats:
    odds: Floats = -np.log(1 / probability.clip(1e-4, 1 - 1e-4) - 1)
    return odds
