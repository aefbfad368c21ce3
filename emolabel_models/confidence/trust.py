"""The trust rule: seeds anchor it, it spreads through agreement with the trusted, and near misses earn credit.

It is a fixed point, so neither the order of the votes nor their number moves a score.

A good model agrees with the consensus, so copying its first suggestion would earn a high score. What gives a
copier away is that they follow the model where the others' votes show it to be wrong.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from emolabel_models.confidence.ballots import Ballots, Block, softmax
from emolabel_models.votes.cells import MISSING, Codes, Floats, Mask, totals
from emolabel_models.votes.suggestions import read_suggestions

PRIOR_EVIDENCE = 3
FIRST_SCORE, USUAL_SCORE, _ROUNDS = 0.5, 0.7, 30
# A large job stops once scores move by far less than their sampling error.
LARGE_JOB, _SETTLED = 100_000, 1e-3
# Suggestions sway everyone a little. Leaving the model this often where it errs costs nothing.
_ENOUGH_DEPARTURES = 0.4
# However good the model seems, a person who never leaves it has shown no judgement of their own.
_FEWEST_ERRORS = 0.08
_REFITS = 3


class Judgement(NamedTuple):
    """One block under the current weights. All but `beliefs` have an entry for each ballot."""

    beliefs: Floats
    confidence: Floats
    got: Floats
    """How much nearer the ballot is to the others' belief than chance is."""
    evidence: Floats
    """What a perfect annotator could expect to get."""
    own_part: Floats
    """The part of the belief in the ballot's label that is due to the ballot itself."""


class Credits(NamedTuple):
    """For each vote, as in `Judgement`."""

    confidence: Floats
    got: Floats
    evidence: Floats
    change: Floats
    """How far it moved its annotator's score, to first order."""

    @classmethod
    def of(cls, confidence: Floats, got: Floats, evidence: Floats, scores: Floats, known: Floats, who: Codes) -> Self:
        """With the `scores` and total evidence (`known`) of the annotators, and `who` cast each vote."""
        return cls(confidence, got, evidence, (got - scores[who] * evidence) / (known + PRIOR_EVIDENCE)[who])


class SuggestionUse(NamedTuple):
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


@dataclass(frozen=True, eq=False)
class Trust:
    ballots: Ballots
    scores: Floats
    """For each annotator, from 0 (chance) to 1."""
    gates: Floats
    """For each annotator, the share of their score that their votes carry."""
    evidence: Floats
    shares: Floats
    """Of each label among the items."""
    lone_pair: bool
    """With two people and no seeds, nothing says which of them is wrong where they differ."""

    @property
    def choice_weights(self) -> Floats:
        """A vote counts for more the more its annotator is trusted, and the less readily they choose that label."""
        choices = self.ballots.choices
        trust = np.clip(self.scores * self.gates, 0.001, 0.95)[choices.annotator]
        return np.log1p(trust / ((1 - trust) * choices.habit))

    def judgements(self) -> Iterator[tuple[Block, Judgement]]:
        weights = self.choice_weights
        lifts = -np.expm1(-weights)
        for block in self.ballots.blocks:
            choice = self.ballots.choices.of_vote[block.votes]
            yield block, _judge(self.ballots, block, weights.take(choice), lifts.take(choice), self.shares)

    @cached_property
    def credits(self) -> Credits:
        """The labels of a multi-label vote are right together, and what they got adds up."""
        votes = self.ballots.votes
        confidence, got, evidence = np.ones(len(votes)), np.zeros(len(votes)), np.zeros(len(votes))
        for block, judged in self.judgements():
            vote = self.ballots.vote[block.votes]
            np.multiply.at(confidence, vote, judged.confidence.clip(0, 1))
            np.add.at(got, vote, judged.got)
            np.add.at(evidence, vote, judged.evidence)
        return Credits.of(confidence, got, evidence, self.scores, self.evidence, votes.annotator)

    @property
    def variances(self) -> Floats:
        """The sampling variance of each score, from how far single votes move it."""
        return totals(self.ballots.votes.annotator, self.credits.change**2)


def fit_trust(ballots: Ballots, ignored: Mask) -> tuple[Trust, SuggestionUse]:
    """Fit the rule, then refit it with less weight on copiers, so that they cannot vouch for each other.

    Args:
        ballots: The votes.
        ignored: For each annotator, whether their votes are to carry no weight.
    """
    gates, first = seed_gates(ballots) * ~ignored, _first_shown(ballots)
    trust = _fixed_point(ballots, gates)
    use = _suggestion_use(trust, first)
    for _ in range(_REFITS):
        if np.allclose(trust.gates, gates * use.independence, atol=0.05):
            break
        trust = _fixed_point(ballots, gates * use.independence)
        use = _suggestion_use(trust, first)
    return trust, use


def seed_gates(ballots: Ballots) -> Floats:
    """1 for those whose `ballots` the seeds do not contradict, and towards 0 where they are no better than habit."""
    seed = ballots.seed[ballots.item]
    on_seed = np.flatnonzero(seed != MISSING)
    right = ballots.label[on_seed] == seed[on_seed]
    habit = ballots.choices.habit[ballots.choices.of_vote[on_seed]]
    return gates_from(ballots.by_annotator(np.log(0.4 + 0.6 * right / habit), on_seed))


def gates_from(support: Floats) -> Floats:
    """The gates, from the log-likelihood ratio by which the seeds `support` each annotator's being no guesser."""
    gates: Floats = np.minimum(1, 5 / (4 + np.exp(np.minimum(-support, 700))))
    return gates


def next_scores(
    scores: Floats, usual: float, got: Floats, evidence: Floats, heard: Mask, lone_pair: bool, leap: bool
) -> tuple[Floats, float]:
    """A step towards the fixed point: the new scores, and the new usual score.

    Args:
        scores: Each annotator's so far.
        usual: The score that is assumed of someone who has shown nothing.
        got: The sum of each one's credits.
        evidence: What a perfect annotator could expect in their place.
        heard: Those whose votes carry weight.
        lone_pair: Whether they are two, who cannot be told apart. Their `got` and `evidence` are then evened out.
        leap: Whether to go all the way, which spares a large job a third of its rounds. Later, scores would swing.
    """
    if lone_pair:
        got[heard], evidence[heard] = got[heard].mean(), evidence[heard].mean()
    earned = np.clip((got + PRIOR_EVIDENCE * usual) / (evidence + PRIOR_EVIDENCE), 0, 1)
    scores = earned if leap else (scores + earned) / 2
    return scores, ((scores[heard] ** 2).sum() + USUAL_SCORE) / (scores[heard].sum() + 1)


def _fixed_point(ballots: Ballots, gates: Floats) -> Trust:
    people, usual = len(gates), USUAL_SCORE
    voted = totals(ballots.item, size=len(ballots.seed)) > 0
    workload = ballots.by_annotator() / len(ballots.item)
    heard = workload * gates > 0
    lone_pair = bool(heard.sum() == 2 and (ballots.seed == MISSING).all())
    trust = Trust(ballots, np.full(people, FIRST_SCORE), gates, np.zeros(people), ballots.shares, lone_pair)
    large = len(ballots.item) > LARGE_JOB
    for round_ in range(_ROUNDS):
        got, evidence, mass = np.zeros(people), np.zeros(people), np.zeros(ballots.label_count)
        for block, judged in trust.judgements():
            np.add.at(got, ballots.annotator[block.votes], judged.got)
            np.add.at(evidence, ballots.annotator[block.votes], judged.evidence)
            mass += (judged.beliefs * voted[block.items]).sum(axis=1)
        evidence = np.maximum(evidence, 0)
        scores, usual = next_scores(trust.scores, usual, got, evidence, heard, lone_pair, large and not round_)
        step = np.abs(scores - trust.scores)
        trust = replace(trust, scores=scores, evidence=evidence, shares=(mass + 1) / (voted.sum() + len(mass)))
        if large and (step * workload).sum() < _SETTLED:
            break
    return trust


def _judge(ballots: Ballots, block: Block, weights: Floats, lifts: Floats, shares: Floats) -> Judgement:
    """Judge each ballot by the belief that the item's other ballots give.

    That belief is the item's with one entry lowered, so all that is needed of it follows from a few sums over
    the item, and no array has a row of labels for each ballot. `lifts` is 1 − exp(−weights).
    """
    seed = ballots.seed[block.items]
    summed = totals(block.cell, weights, ballots.label_count * block.width).reshape(ballots.label_count, -1)
    summed += np.log(shares)[:, None]
    beliefs = softmax(summed)
    beliefs[:, block.seeds] = np.arange(ballots.label_count)[:, None] == seed[block.seeds]
    if ballots.distances is None:
        distance, by_chance = 1 - beliefs, 1 - shares
    else:
        distance, by_chance = ballots.distances @ beliefs, ballots.distances @ shares
    own_belief = beliefs.take(block.cell)
    missed, own_part = 1 - own_belief if ballots.distances is None else distance.take(block.cell), own_belief * lifts
    if len(block.seeds):
        own_part *= seed[block.item] == MISSING
    rescale, unit = 1 / (1 - own_part), 1 / float(shares @ by_chance)
    chance, others_missed = by_chance.take(ballots.label[block.votes]), missed * rescale
    others_chance = np.einsum("k,ki->i", by_chance, beliefs).take(block.item) - own_part * chance
    others_spread = np.einsum("ki,ki->i", beliefs, distance).take(block.item) * rescale - 2 * own_part * others_missed
    got, evidence = (chance - others_missed) * unit, (others_chance - others_spread) * rescale * unit
    return Judgement(beliefs, 1 - missed, got, evidence, own_part)


def _first_shown(ballots: Ballots) -> Codes:
    """For each ballot, the label that taking the first suggestion would give it, or MISSING."""
    votes = ballots.votes
    if "shown" not in votes.source and "suggested" not in votes.source:
        return np.full(len(ballots.vote), MISSING)
    lists = read_suggestions(votes)
    first = np.where(lists.shown & (lists.first < len(votes.answers.labels)), lists.first, MISSING)[ballots.vote]
    return np.where(ballots.item % ballots.per_vote == first, 1, MISSING) if ballots.per_vote > 1 else first


def _suggestion_use(trust: Trust, first: Codes) -> SuggestionUse:
    shown = np.flatnonzero(first != MISSING)
    if not len(shown):
        return SuggestionUse(*np.zeros((3, len(trust.scores))))
    took = trust.ballots.label == first
    backing = np.zeros(len(first))
    for block, judged in trust.judgements():
        belief = judged.beliefs[first[block.votes], block.item]
        backing[block.votes] = (belief - judged.own_part * took[block.votes]) / (1 - judged.own_part)
    backing, share, took = backing[shown].clip(0, 1), trust.shares[first[shown]], took[shown]
    # The suggestion is evidence too. Where nobody else has voted, its record is all there is to go by.
    record = np.clip(max(backing.mean(), took.mean()), 0.05, 0.95)
    right, wrong = record * backing / share, (1 - record) * (1 - backing) / (1 - share)
    columns = (None, took.astype(float), np.maximum(wrong / (right + wrong), _FEWEST_ERRORS))
    return SuggestionUse(*(trust.ballots.by_annotator(column, shown) for column in columns))
