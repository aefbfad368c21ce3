"""The Dawid-Skene model: a confusion table for each annotator, started from the trust rule and held near it.

One score cannot say that someone is sound on joy and calls every fear surprise. A table departs from its
annotator's score only as far as their votes bear that out, so the model gains where there are steady biases and
does not overfit where people cast few votes.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from emolabel_config.errors import EmoLabelError
from emolabel_models.confidence.ballots import Ballots, smoothed_habit, softmax
from emolabel_models.confidence.trust import Trust
from emolabel_models.votes.cells import MISSING, Codes, Floats, totals

MAX_CELLS = 150_000_000
# Large jobs get fewer rounds: the later ones move few labels.
_FEWEST_ROUNDS, _MOST_ROUNDS, _WORK = 15, 30, 100_000_000
_SETTLED = 5e-5
# How many votes' worth of belief holds a row of a table near its annotator's score. Held-out votes choose.
_STRENGTHS, _FIRST_STRENGTH, _CHOOSE_AT = (2, 4, 8, 16, 32, 64, 256), 8, (4, 12)
_HELD_OUT_CELLS = 300_000
_VOTES_TO_HALVE_TRUST = 30
# Chosen on simulated crowds: the trust rule's part in the verdict, the resistance to a label outgrowing its
# majorities, and the log-odds that a label gains from each vote for it.
_TRUST_SHARE, _INFLATION_PENALTY, _EACH_VOTE = 0.15, 2, 0.15


@dataclass(frozen=True, eq=False)
class LabelModel:
    evidence: Floats
    """What each choice (an annotator and a label) adds to the log-odds of each true label."""
    prior: Floats

    def beliefs(self, item: Codes, choice: Codes, label: Codes, items: int) -> Floats:
        """How likely each label (row) is for each item (column), given these votes.

        Args:
            item: Each vote's item.
            choice: Its row of `evidence`.
            label: Its label.
            items: How many items there are.
        """
        scores = np.ascontiguousarray((_incidence(item, choice, items, len(self.evidence)) @ self.evidence).T)
        scores += self.prior[:, None]
        # A label is always one that somebody gave. Where the model doubts them all, the confidence shows it.
        given = np.zeros(scores.shape, dtype=bool)
        given.ravel()[label * items + item] = True
        top = scores.max(axis=0)
        doubted = np.flatnonzero(~(given & (scores == top)).any(axis=0))
        best = np.where(given[:, doubted], scores[:, doubted], -np.inf).argmax(axis=0)
        scores[best, doubted] = top[doubted] + 1e-9
        return softmax(scores)


class HeadCount(LabelModel):
    """A majority vote. A label's belief is its share of the votes, and the evidence only breaks ties."""

    def beliefs(self, item: Codes, choice: Codes, label: Codes, items: int) -> Floats:
        counts = totals(label * items + item, size=len(self.prior) * items).reshape(-1, items)
        counts += 1e-9 * super().beliefs(item, choice, label, items)
        shares: Floats = counts / counts.sum(axis=0)
        return shares


def trust_model(trust: Trust) -> LabelModel:
    """The model in which a vote speaks only for its own label, by its annotator's score in `trust`."""
    ballots, choices = trust.ballots, trust.ballots.choices
    if (cells := (len(ballots.seed) + len(choices.label)) * ballots.label_count) > MAX_CELLS:
        raise EmoLabelError(
            f"Items times labels come to {cells:,}, and the limit is {MAX_CELLS:,}. Analyse the items in parts."
        )
    evidence = np.zeros((len(choices.label), ballots.label_count))
    evidence[np.arange(len(evidence)), choices.label] = trust.choice_weights
    return LabelModel(evidence, np.log(trust.shares))


def fit_dawid_skene(trust: Trust, independence: Floats) -> LabelModel:
    """Fit the confusion tables by expectation-maximisation.

    Args:
        trust: The scores to start from, with their ballots.
        independence: What each annotator's votes count for. A copier's tell little of their own.
    """
    ballots, choices, start, tables = trust.ballots, trust.ballots.choices, trust_model(trust), _Tables(trust)
    votes = _incidence(ballots.item, choices.of_vote, len(ballots.seed), len(choices.label))
    seeds, unvoted = np.flatnonzero(ballots.seed != MISSING), np.flatnonzero(np.diff(votes.indptr) == 0)
    evidence, prior, counts = start.evidence, start.prior, np.zeros_like(start.evidence)
    work = len(ballots.item) + len(ballots.seed) * ballots.label_count + evidence.size
    for round_ in range(np.clip(_WORK // work, _FEWEST_ROUNDS, _MOST_ROUNDS)):
        # Single precision is enough for one item's belief, and its exponentials are far quicker.
        beliefs = softmax(np.add((votes @ evidence).T, prior[:, None], order="C", dtype=np.float32))
        beliefs[:, seeds] = np.arange(ballots.label_count)[:, None] == ballots.seed[seeds]
        beliefs[:, unvoted] = 0
        shares = (beliefs.sum(axis=1).astype(float) + 1) / (len(ballots.seed) - len(unvoted) + ballots.label_count)
        previous, counts = counts, votes.T @ beliefs.T.astype(float, order="C")
        tables.fit(counts)
        settled = round_ > _CHOOSE_AT[0] and np.abs(counts - previous).sum() < _SETTLED * len(ballots.item)
        if round_ in _CHOOSE_AT or (settled and round_ < _CHOOSE_AT[-1]):
            strength = tables.strength
            tables.choose_strength(beliefs, evidence)
            settled &= tables.strength == strength
        # Those whom the seeds contradict are studied but do not steer, or colluders could redefine the truth.
        evidence, prior = np.log(tables.chances()) * trust.gates[choices.annotator, None], np.log(shares)
        if settled:
            break
    # Where items are unclear the model can turn a rare label into their bin, so growth past the vote is resisted.
    inflation = np.maximum(0, prior - np.log(_majority_shares(ballots)))
    evidence = np.log(tables.chances()) * independence[choices.annotator, None]
    evidence += _TRUST_SHARE * (start.evidence - evidence)
    evidence[tables.diagonal] += _EACH_VOTE * trust.gates[choices.annotator]
    return LabelModel(evidence, prior + _TRUST_SHARE * (start.prior - prior) - _INFLATION_PENALTY * inflation)


class _Tables:
    """The confusion tables. Arrays have a row for each choice and a column for each true label."""

    def __init__(self, trust: Trust) -> None:
        ballots = trust.ballots
        self.ballots, self.choices = ballots, ballots.choices
        self.trusted, self.strength = trust.scores * trust.gates, _FIRST_STRENGTH
        uses = np.zeros((len(trust.scores), ballots.label_count))
        uses[self.choices.annotator, self.choices.label] = self.choices.uses
        self.votes = uses.sum(axis=1)
        self.habits = smoothed_habit(uses, self.votes[:, None], ballots.shares)
        self.distinctness = _distinctness(self.trusted, trust.variances, self.votes)
        rows = np.arange(len(self.choices.label))
        self.by_annotator = _incidence(self.choices.annotator, rows, len(uses), len(rows))
        self.by_label = _incidence(self.choices.label, rows, ballots.label_count, len(rows))
        self.diagonal = rows, self.choices.label

    def fit(self, counts: Floats) -> None:
        person, label = self.choices.annotator, self.choices.label
        seen = self.by_annotator @ counts
        skill = self._skill(counts, seen)
        guessing = (1 - skill)[:, None] * self.habits
        # Confusions that everyone shares: how much more often each occurs than scores and habits predict.
        predicted = guessing.T @ seen + np.diag(skill @ seen)
        found = self.by_label @ counts
        if len(found) > 2:
            # Held alike both ways, or of two near labels one could come to stand for both.
            found, predicted = found + found.T + 2, predicted + predicted.T + 2
        shared = (found + 2) / (predicted + 2)
        usual = guessing[person, label, None] * shared[label]
        usual[self.diagonal] += skill[person] * shared[label, label]
        self.usual = usual / (guessing @ shared + skill[:, None] * shared.diagonal())[person]
        self.counts, self.seen = counts, seen[person]

    def chances(self) -> Floats:
        """The chance of each choice, given each true label."""
        chances: Floats = (self.counts + self.strength * self.usual) / (self.seen + self.strength)
        return chances

    def choose_strength(self, beliefs: Floats, evidence: Floats) -> None:
        """Take the strength that best predicts a vote from its item's other votes and its annotator's other items."""
        stride = 1 + len(self.ballots.item) * self.ballots.label_count // _HELD_OUT_CELLS
        choice, own = self.choices.of_vote[::stride], beliefs[:, self.ballots.item[::stride]].astype(float)
        others = softmax(np.log(own + 1e-300) - evidence[choice].T).T
        counts, seen = np.maximum(self.counts[choice] - own.T, 0), self.seen[choice] - own.T
        usual = self.usual[choice]
        self.strength = max(
            _STRENGTHS, key=lambda each: np.log((others * (counts + each * usual) / (seen + each)).sum(axis=1)).sum()
        )

    def _skill(self, counts: Floats, seen: Floats) -> Floats:
        """The share of a person's votes that are no guess. With few votes it stays near their trust score."""
        right = totals(self.choices.annotator, counts[self.diagonal], len(seen))
        lucky = (seen * self.habits).sum(axis=1)
        skill = ((right - lucky) / np.maximum(self.votes - lucky, 1e-9)).clip(0, 1)
        skill += (self.trusted - skill) * _VOTES_TO_HALVE_TRUST / (self.votes + _VOTES_TO_HALVE_TRUST)
        usual = np.average(skill, weights=self.votes)
        shrunk: Floats = (usual + self.distinctness * (skill - usual)).clip(0.02, 0.97)
        return shrunk


def _distinctness(scores: Floats, variances: Floats, votes: Floats) -> float:
    """The share of the scores' spread that is more than sampling noise. Among equals, a head count is best."""
    spread = np.average((scores - np.average(scores, weights=votes)) ** 2, weights=votes)
    return float(np.clip(1 - np.average(variances, weights=votes) / max(spread, 1e-12), 0, 1))


def _majority_shares(ballots: Ballots) -> Floats:
    wins = np.ones(ballots.label_count)
    for block in ballots.blocks:
        counts = totals(block.cell, size=ballots.label_count * block.width).reshape(ballots.label_count, -1)
        top = (counts == counts.max(axis=0)) & (counts > 0)
        wins += (top / np.maximum(top.sum(axis=0), 1)).sum(axis=1)
    return wins / float(wins.sum())


def _incidence(rows: Codes, columns: Codes, height: int, width: int) -> Any:
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(height, width))
