"""Turning a model's confidence into a probability, by how often it is right about the seeds."""

import numpy as np
from scipy.special import expit, logit

from emolabel_models.confidence.ballots import Ballots
from emolabel_models.confidence.biases import LabelModel
from emolabel_models.votes.cells import MISSING, Floats, Mask

SEEDS_NEEDED = 30
_TRIALS = 3000


def calibrated(confidence: Floats, ballots: Ballots, model: LabelModel) -> Floats:
    """Platt's scaling: a logistic curve through the model's hits and misses on the seeds."""
    from scipy.optimize import minimize

    claimed, right, seeds = _trials(ballots, model)
    odds, weight = _log_odds(claimed), seeds / len(claimed)
    # One made-up hit and miss keep a perfect record from claiming certainty.
    target = np.where(right, 1 - 1 / (weight * right.sum() + 2), 1 / (weight * (~right).sum() + 2))

    def loss(curve: Floats) -> float:
        fitted = curve[0] * odds + curve[1]
        misfit = weight * (np.logaddexp(0, fitted) - target * fitted).sum()
        return float(misfit + (curve[0] - 1) ** 2 + curve[1] ** 2 / 4)

    slope, offset = minimize(loss, (1, 0), bounds=((0.01, None), (None, None))).x
    probability: Floats = expit(slope * _log_odds(confidence) + offset)
    return probability


def _trials(ballots: Ballots, model: LabelModel) -> tuple[Floats, Mask, int]:
    """Seeds often get more votes than other items, so each is tried with as few as another item has."""
    random = np.random.default_rng(0)
    sizes = np.bincount(ballots.item, minlength=len(ballots.seed))
    seeds = np.flatnonzero((ballots.seed != MISSING) & (sizes > 0))
    others = sizes[(ballots.seed == MISSING) & (sizes > 0)]
    tried = np.resize(seeds, len(seeds) * -(-_TRIALS // len(seeds)))
    wanted = random.choice(others, len(tried)) if len(others) else sizes[tried]
    trial = np.repeat(np.arange(len(tried)), sizes[tried])
    place = np.arange(len(trial)) - np.repeat(np.cumsum(sizes[tried]) - sizes[tried], sizes[tried])
    shuffled = place[np.lexsort((random.random(len(trial)), trial))]
    kept = place < wanted[trial]
    vote = ((np.cumsum(sizes) - sizes)[tried][trial] + shuffled)[kept]
    beliefs = model.beliefs(trial[kept], ballots.choices.of_vote[vote], ballots.label[vote], len(tried))
    return beliefs.max(axis=0), beliefs.argmax(axis=0) == ballots.seed[tried], len(seeds)


def _log_odds(probability: Floats) -> Floats:
    odds: Floats = logit(probability.clip(1e-4, 1 - 1e-4))
    return odds
