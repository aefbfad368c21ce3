"""The trust rule for intensities and ratings: a one-factor model with an offset for each rater and scale.

A rating is the item's true value, plus its rater's offset, plus noise. A score is how well someone's ratings correlate
with the true values, as the seeds and the other trusted raters show them. So a near miss costs little, and rating
everything higher, lower or more sparingly than the others costs nothing.
"""

from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from emolabel_models.confidence.trust import FIRST_SCORE, LARGE_JOB, USUAL_SCORE, Credits, gates_from, next_scores
from emolabel_models.votes.cells import MISSING, Codes, Floats, Mask, ratio, totals
from emolabel_models.votes.levels import Levels
from emolabel_models.votes.votes import Votes

# How many votes' worth of belief holds an offset near 0, and a rater's spread near the team's.
_OFFSET_PRIOR, _SPREAD_PRIOR = 3, 3
_OFFSET_ROUNDS, _ROUNDS, _SETTLED = 4, 30, 2e-3
_SOUND_SCORE, _SEED_SLOPE = 0.25, 0.6


class _Scale(NamedTuple):
    """The votes that rate one scale. Ratings and seeds are in standard units."""

    rows: Codes | slice
    item: Codes
    rater: Codes
    rating: Floats
    on_seed: Codes
    seed: Floats


@dataclass(frozen=True, eq=False)
class Raters:
    """What `Trust` is for labels, whose fields these are where the names are the same."""

    votes: Votes
    levels: Levels
    scores: Floats
    seed_gates: Floats
    gates: Floats
    evidence: Floats
    judged: tuple[Floats, Floats]
    """For each vote, what it got and what a perfect rater could expect."""
    offsets: Floats
    """By scale and annotator, how many steps above the typical rater they are."""
    lone_pair: bool
    at_chance: bool
    """Whether neither the team nor anyone in it clearly agrees with others more than by chance."""

    @cached_property
    def weights(self) -> Floats:
        """What each vote counts for. Where the votes cannot tell people apart, all count alike."""
        scores = np.full(len(self.scores), USUAL_SCORE) if self.at_chance else self.scores
        return _weights(scores * self.gates)[self.votes.annotator]

    def means(self, weights: Floats) -> Floats:
        """By scale and item, the mean rating under each vote's `weights`, less the raters' offsets."""
        votes, means = self.votes, np.empty_like(self.levels.seed)
        for mean, given, offset in zip(means, self.levels.given, self.offsets, strict=True):
            rows = rated_rows(given)
            item, weight, rating = votes.item[rows], weights[rows], (given - offset[votes.annotator])[rows]
            mean[:] = ratio(totals(item, weight * rating, len(mean)), totals(item, weight, len(mean)))
        return means

    @cached_property
    def credits(self) -> Credits:
        """A vote's confidence is 1 less its largest distance from the item's seed or mean, as a share of the range."""
        levels, furthest = self.levels, np.zeros(len(self.votes))
        believed = np.where(np.isnan(levels.seed), self.means(self.weights), levels.seed)
        for given, mean, span in zip(levels.given, believed, levels.span, strict=True):
            np.fmax(furthest, np.abs(given - mean[self.votes.item]) / span, out=furthest)
        return Credits.of((1 - furthest).clip(0, 1), *self.judged, self.scores, self.evidence, self.votes.annotator)

    @property
    def variances(self) -> Floats:
        return totals(self.votes.annotator, self.credits.change**2)


def fit_raters(votes: Votes, levels: Levels, ignored: Mask) -> Raters:
    """Find the offsets, and then the scores as a fixed point.

    Args:
        votes: The votes.
        levels: Their numbers.
        ignored: For each annotator, whether their votes are to carry no weight.
    """
    people, who = len(votes.annotators), votes.annotator
    scales, offsets = _standardised(votes, levels)
    support = np.zeros(people)
    for _, _, rater, rating, on_seed, seed in scales:
        support += totals(rater[on_seed], _SEED_SLOPE * seed * (rating[on_seed] - _SEED_SLOPE * seed / 2), people)
    by_seeds, workload = gates_from(support / np.sqrt(len(scales))), totals(who) / len(votes)
    gates, heard = by_seeds * ~ignored, ~ignored
    lone_pair = bool(heard.sum() == 2 and (votes.seed == MISSING).all())
    scores, usual = np.full(people, FIRST_SCORE), USUAL_SCORE
    for round_ in range(_ROUNDS):
        got, evidence = _judge(scales, scores * gates, len(votes), len(votes.items))
        if not round_:
            at_chance = _is_at_chance(got * heard[who], evidence * heard[who], who)
        known = totals(who, evidence) * heard
        previous, leap = scores, len(votes) > LARGE_JOB and not round_
        scores, usual = next_scores(scores, usual, totals(who, got), known, heard, lone_pair, leap)
        if np.abs(scores - previous) @ workload < _SETTLED * min(1, len(votes) / LARGE_JOB):
            break
    if (sound := scores * gates >= _SOUND_SCORE).any():
        offsets -= np.median(offsets[:, sound], axis=1, keepdims=True)
    at_chance &= bool((votes.seed == MISSING).all())
    return Raters(votes, levels, scores, by_seeds, gates, known, (got, evidence), offsets, lone_pair, at_chance)


def rated_rows(given: Floats) -> Codes | slice:
    """The places in `given` that are no gaps."""
    return np.flatnonzero(~gaps) if (gaps := np.isnan(given)).any() else slice(None)


def _weights(scores: Floats) -> Floats:
    trust = np.clip(scores, 0.001, 0.95)
    return trust / (1 - trust**2)


def _standardised(votes: Votes, levels: Levels) -> tuple[list[_Scale], Floats]:
    """The ratings less their raters' offsets and over their spreads, and those offsets."""
    people, items = len(votes.annotators), len(votes.items)
    scales, offsets, (squares, counts) = [], np.zeros((len(levels.names), people)), np.zeros((2, people))
    for given, seeds, span, offset in zip(levels.given, levels.seed, levels.span, offsets, strict=True):
        rows = rated_rows(given)
        item, rater, middle = votes.item[rows], votes.annotator[rows], given[rows].sum() / max(len(given[rows]), 1)
        rating, size, count = given[rows] - middle, np.maximum(totals(item, size=items), 1), totals(rater, size=people)
        # An offset is against the others on the same items, so a person who drew the angry texts has none.
        item_sums, own_sums = totals(item, rating, items), totals(rater, rating, people)
        for _ in range(_OFFSET_ROUNDS):
            means = (item_sums - totals(item, offset[rater], items)) / size
            offset[:] = (own_sums - totals(rater, means[item], people)) / (count + _OFFSET_PRIOR)
        rating = (rating - offset[rater]) / span
        squares, counts = squares + totals(rater, rating**2, people), counts + count
        on_seed = np.flatnonzero(~np.isnan(seeds)[item])
        scales.append(_Scale(rows, item, rater, rating, on_seed, (seeds[item[on_seed]] - middle) / span))
    team, prior = squares.sum() / counts.sum() + 1e-12, _SPREAD_PRIOR * len(scales)
    spread = np.sqrt((squares + prior * team) / (counts + prior))
    seeds = np.concatenate([scale.seed for scale in scales])
    seed_spread = np.sqrt(max(seeds @ seeds / max(len(seeds), 1), team / 4))
    for scale in scales:
        scale.rating[:] /= spread[scale.rater]
        scale.seed[:] /= seed_spread
    return scales, offsets


def _judge(scales: list[_Scale], scores: Floats, votes: int, items: int) -> tuple[Floats, Floats]:
    """For each vote, what it got and what a perfect rater could expect, against the belief that the others give."""
    weights = _weights(scores) * (scores > 0)
    got, evidence, previous = np.zeros(votes), np.zeros(votes), None
    for rows, item, rater, rating, on_seed, seed in scales:
        if previous is None or not isinstance(rows, slice) or not isinstance(previous, slice):
            weight, precision, previous = weights[rater], (weights * scores.clip(0, 0.95))[rater], rows
            shrink = 1 / (1 + totals(item, precision, items)[item] - precision)
        own = weight * rating
        belief = totals(item, own, items)[item]
        belief -= own
        belief *= shrink
        belief[on_seed] = seed
        got[rows] += np.multiply(rating, belief, out=own)
        evidence[rows] += np.square(belief, out=belief)
    return got / len(scales), evidence / len(scales)


def _is_at_chance(got: Floats, evidence: Floats, who: Codes) -> bool:
    """From the first round's credits, in which everyone counts alike."""
    if evidence.sum() < 1e-6 or got.sum() > 0.25 * evidence.sum():
        return False
    # Each agreement is credited to two people, and among many people some agree by luck.
    team = got.sum() > 3 * np.sqrt(2 * got @ got)
    luck = -NormalDist().inv_cdf(0.002 / (who.max() + 1))
    return not (team or (totals(who, got) > luck * np.sqrt(totals(who, got**2))).any())
