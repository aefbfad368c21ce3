"""The trust rule: seeds anchor it, it spreads through agreement with the trusted, and near misses earn credit.

It is a fixed point, so neither the order of the votes nor their number moves a score.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from emolabel_models.confidence.ballots import Ballots, Block, softmax
from emolabel_models.votes.cells import MISSING, Floats, Mask, totals

ROUNDS = 30
PRIOR_EVIDENCE = 3
_FIRST_SCORE, _USUAL_SCORE = 0.5, 0.7
# A large job stops once scores move by far less than their sampling error.
_LARGE_JOB, _SETTLED = 100_000, 5e-4
_NO_EVIDENCE = 1e-6


@dataclass(frozen=True, eq=False)
class Trust:
    scores: Floats
    """For each annotator, from 0 (chance) to 1."""
    gates: Floats
    """For each annotator, the share of their score that their votes carry."""
    evidence: Floats
    usual_score: float
    shares: Floats
    """Of each label among the items."""

    @property
    def rated(self) -> Mask:
        return self.evidence > _NO_EVIDENCE

    def choice_weights(self, ballots: Ballots) -> Floats:
        choices = ballots.choices
        return vote_weight((self.scores * self.gates)[choices.annotator], choices.habit)


class Judgement(NamedTuple):
    """One block under the current weights. All but `beliefs` have an entry for each vote."""

    beliefs: Floats
    confidence: Floats
    got: Floats
    """How much nearer the vote is to the others' belief than chance is."""
    evidence: Floats
    """What a perfect annotator could expect to get."""
    own_part: Floats
    """The part of the belief in the vote's label that is due to the vote itself."""


def vote_weight(trust: Floats, habit: Floats) -> Floats:
    """A vote counts for more the more its annotator is trusted, and the less readily they choose that label."""
    trust = np.clip(trust, 0.001, 0.95)
    return np.log1p(trust / ((1 - trust) * habit))


def seed_gates(ballots: Ballots) -> Floats:
    """1 for those whom the seeds do not contradict, and towards 0 for those who do no better than their habits."""
    seed = ballots.seed[ballots.item]
    on_seed = np.flatnonzero(seed != MISSING)
    right = ballots.label[on_seed] == seed[on_seed]
    habit = ballots.choices.habit[ballots.choices.of_vote[on_seed]]
    support = totals(ballots.annotator[on_seed], np.log(0.4 + 0.6 * right / habit), ballots.annotator_count)
    gates: Floats = np.minimum(1, 5 / (4 + np.exp(np.minimum(-support, 700))))
    return gates


def fit_trust(ballots: Ballots, gates: Floats) -> Trust:
    people = ballots.annotator_count
    trust = Trust(np.full(people, _FIRST_SCORE), gates, np.zeros(people), _USUAL_SCORE, ballots.shares)
    voted = totals(ballots.item, size=len(ballots.seed)) > 0
    workload = ballots.by_annotator() / len(ballots.item)
    for _ in range(ROUNDS):
        got, evidence, mass = np.zeros(people), np.zeros(people), np.zeros(ballots.label_count)
        for block, judged in judgements(ballots, trust):
            np.add.at(got, ballots.annotator[block.votes], judged.got)
            np.add.at(evidence, ballots.annotator[block.votes], judged.evidence)
            mass += (judged.beliefs * voted[block.items]).sum(axis=1)
        if ballots.is_lone_pair:
            got[:], evidence[:] = got.mean(), evidence.mean()
        evidence = np.maximum(evidence, 0)
        earned = np.clip((got + PRIOR_EVIDENCE * trust.usual_score) / (evidence + PRIOR_EVIDENCE), 0, 1)
        step, scores = np.abs(earned - trust.scores) / 2, (trust.scores + earned) / 2
        usual = float(((scores**2).sum() + _USUAL_SCORE) / (scores.sum() + 1))
        trust = Trust(scores, gates, evidence, usual, (mass + 1) / (voted.sum() + ballots.label_count))
        if len(ballots.item) > _LARGE_JOB and (step * workload).sum() < _SETTLED:
            break
    return trust


def judgements(ballots: Ballots, trust: Trust) -> Iterator[tuple[Block, Judgement]]:
    weights = trust.choice_weights(ballots)
    for block in ballots.blocks:
        yield block, judge(ballots, block, weights[ballots.choices.of_vote[block.votes]], trust.shares)


def judge_votes(ballots: Ballots, trust: Trust) -> tuple[Floats, Floats]:
    """Each vote's confidence, and how far it moved its annotator's score."""
    confidence, change = np.empty((2, len(ballots.item)))
    for block, judged in judgements(ballots, trust):
        people = ballots.annotator[block.votes]
        confidence[block.votes] = judged.confidence
        change[block.votes] = score_change(judged.got, judged.evidence, trust.scores[people], trust.evidence[people])
    return ballots.by_vote(confidence, change)


def score_variances(ballots: Ballots, trust: Trust) -> Floats:
    """The sampling variance of each score, from how far single votes move it."""
    changes = judge_votes(ballots, trust)[1][ballots.vote]
    return ballots.by_annotator(changes**2 / totals(ballots.vote)[ballots.vote])


def score_change(got: Floats, evidence: Floats, score: Floats, total_evidence: Floats) -> Floats:
    """How far each vote moves its annotator's score, to first order."""
    return (got - score * evidence) / (total_evidence + PRIOR_EVIDENCE)


def judge(ballots: Ballots, block: Block, weights: Floats, shares: Floats) -> Judgement:
    """Judge each vote by the belief that the item's other votes give.

    That belief is the item's with one entry lowered, so all that is needed of it follows from a few sums over
    the item, and no array has a row of labels for each vote.
    """
    summed = totals(block.cell, weights, ballots.label_count * block.width).reshape(ballots.label_count, -1)
    beliefs = softmax(summed + np.log(shares)[:, None])
    ballots.settle_seeds(block, beliefs)
    if ballots.distances is None:
        distance, by_chance = 1 - beliefs, 1 - shares
    else:
        distance, by_chance = ballots.distances @ beliefs, ballots.distances @ shares
    own_part = beliefs.take(block.cell) * -np.expm1(-weights)
    if len(block.seeds):
        own_part *= ballots.seed[block.items][block.item] == MISSING
    rescale, unit = 1 / (1 - own_part), 1 / float(shares @ by_chance)
    missed, chance = distance.take(block.cell), by_chance[ballots.label[block.votes]]
    others_chance = (np.einsum("k,ki->i", by_chance, beliefs)[block.item] - own_part * chance) * rescale
    others_spread = (np.einsum("ki,ki->i", beliefs, distance)[block.item] - 2 * own_part * missed) * rescale**2
    got, evidence = (chance - missed * rescale) * unit, (others_chance - others_spread) * unit
    return Judgement(beliefs, 1 - missed, got, evidence, own_part)
