"""Telling who just takes the first suggestion.

A good model agrees with the consensus, so copying it would earn a high score. What gives a copier away is
that they follow the model where the others' votes show it to be wrong.
"""

from typing import NamedTuple

import numpy as np

from emolabel_models.confidence.ballots import Ballots
from emolabel_models.confidence.trust import Trust, fit_trust, judgements, seed_gates
from emolabel_models.votes.cells import MISSING, Codes, Floats, totals
from emolabel_models.votes.suggestions import read_suggestions
from emolabel_models.votes.votes import Votes

# Suggestions sway everyone a little. Leaving the model this often where it errs costs nothing.
_ENOUGH_DEPARTURES = 0.4
# However good the model seems, a person who never leaves it has shown no judgement of their own.
_FEWEST_ERRORS = 0.08
_REFITS = 3


class Following(NamedTuple):
    """For each annotator."""

    shown: Floats
    took_first: Floats
    model_errors: Floats
    """How many of the first suggestions that they saw were probably wrong."""

    @property
    def independence(self) -> Floats:
        """1 for those who judge for themselves, and towards 0 for those who never leave the first suggestion."""
        departures = self.shown - self.took_first + 1 / 3
        return departures / np.maximum(departures, _ENOUGH_DEPARTURES * self.model_errors)


def fit_with_following(votes: Votes, ballots: Ballots) -> tuple[Trust, Following]:
    """The trust rule, refitted with less weight on copiers so that they cannot vouch for each other."""
    gates, first = seed_gates(ballots), _first_shown(votes, ballots)
    trust = fit_trust(ballots, gates)
    following = _following(ballots, trust, first)
    for _ in range(_REFITS):
        if np.allclose(trust.gates, gates * following.independence, atol=0.05):
            break
        trust = fit_trust(ballots, gates * following.independence)
        following = _following(ballots, trust, first)
    return trust, following


def _first_shown(votes: Votes, ballots: Ballots) -> Codes:
    """For each ballot, the label that taking the first suggestion would give it, or MISSING."""
    if "shown" not in votes.source and "suggested" not in votes.source:
        return np.full(len(ballots.vote), MISSING)
    lists, width = read_suggestions(votes), len(votes.answers.labels)
    first = np.where(lists.shown & (lists.first < width), lists.first, MISSING)[ballots.vote]
    return np.where(ballots.item % width == first, 1, MISSING) if votes.answers.multi_label else first


def _following(ballots: Ballots, trust: Trust, first: Codes) -> Following:
    shown = np.flatnonzero(first != MISSING)
    if not len(shown):
        return Following(*np.zeros((3, ballots.annotator_count)))
    took = ballots.label == first
    backing = np.zeros(len(first))
    for block, judged in judgements(ballots, trust):
        belief = judged.beliefs[first[block.votes], block.item]
        backing[block.votes] = (belief - judged.own_part * took[block.votes]) / (1 - judged.own_part)
    backing, share, took = backing[shown].clip(0, 1), trust.shares[first[shown]], took[shown]
    # The suggestion is evidence too. Where nobody else has voted, its record is all there is to go by.
    record = np.clip(max(backing.mean(), took.mean()), 0.05, 0.95)
    right, wrong = record * backing / share, (1 - record) * (1 - backing) / (1 - share)
    columns = (None, took, np.maximum(wrong / (right + wrong), _FEWEST_ERRORS))
    return Following(*(totals(ballots.annotator[shown], column, ballots.annotator_count) for column in columns))
