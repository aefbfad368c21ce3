"""From weighed votes to one answer an item."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_models.confidence.ballots import Ballots
from emolabel_models.confidence.biases import fit_biases, trust_model
from emolabel_models.confidence.calibration import SEEDS_NEEDED, calibrated
from emolabel_models.confidence.following import Following
from emolabel_models.confidence.trust import Trust
from emolabel_models.votes.answers import SEPARATOR
from emolabel_models.votes.cells import MISSING, Codes, Floats, Mask, named
from emolabel_models.votes.votes import Votes

METHODS = ("biases", "trust")


class Verdicts(NamedTuple):
    """For each item."""

    answer: Codes
    confidence: Floats
    belief: Floats
    """The confidence before any calibration."""
    names: list[str]
    """Of the answers. Past the votes' own come sets of labels that nobody chose as a whole."""
    calibrated: bool


def decide(votes: Votes, ballots: Ballots, trust: Trust, following: Following, method: str) -> Verdicts:
    """What the votes alone say of each item."""
    if method not in METHODS:
        raise EmoLabelError(f"There is no method named {method!r}. Use {' or '.join(METHODS)}.")
    model = fit_biases(ballots, trust, following.independence) if method == "biases" else trust_model(ballots, trust)
    beliefs = model.beliefs(ballots.item, ballots.choices.of_vote, ballots.label, len(ballots.seed))
    confidence = belief = beliefs.max(axis=0)
    seeded = votes.item[ballots.vote][ballots.seed[ballots.item] != MISSING]
    if can_calibrate := len(np.unique(seeded)) >= SEEDS_NEEDED:
        confidence = calibrated(confidence, ballots, model)
    if not votes.answers.multi_label:
        answer = beliefs[: len(votes.answers.labels)].argmax(axis=0)
        return Verdicts(answer, confidence, belief, list(votes.answers.names), can_calibrate)
    yes, confidence = (column.reshape(len(votes.items), -1) for column in (beliefs[1], confidence))
    chosen = yes > 0.5
    chosen[np.arange(len(yes)), yes.argmax(axis=1)] = True  # An item keeps at least its likeliest label.
    answer, names = _coded_sets(chosen, votes)
    together = np.where(chosen == (yes > 0.5), confidence, 1 - confidence).prod(axis=1)
    # A product of probabilities that were calibrated one by one is itself not calibrated.
    return Verdicts(answer, together, together, names, False)


def _coded_sets(chosen: Mask, votes: Votes) -> tuple[Codes, list[str]]:
    sets, which = np.unique(chosen, axis=0, return_inverse=True)
    written = [SEPARATOR.join(named(np.flatnonzero(row), votes.answers.labels)) for row in sets]
    codes, names = pd.factorize(np.array([*votes.answers.names, *written], dtype=object))
    return codes[len(votes.answers.names) :][which], names.tolist()
