"""Signs of careless work that a score alone misses.

- Who gives one answer whatever the text? `find_habits`.
- Whose work was sound and then fell to chance? `find_declines`.
- Does the whole team agree no more than chance would? `is_at_chance`.
"""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import pandas as pd

from emolabel_models.agreement.coefficients import alpha_of
from emolabel_models.agreement.counts import Counts
from emolabel_models.agreement.two_raters import pair_kappas
from emolabel_models.confidence.trust import Credits
from emolabel_models.effects.practice import work_order
from emolabel_models.votes.cells import MISSING, Codes, Floats, Mask, totals
from emolabel_models.votes.votes import Votes

NEAR_CHANCE = 0.25
FEWEST_VOTES = 10
_HABITUAL_SHARE = 0.85
_STANDARD_ERRORS = 4


class Habits(NamedTuple):
    """For each annotator."""

    favourite: Codes
    """Their commonest answer, as `Votes.exact` codes it."""
    share: Floats
    """Of their votes, those for their favourite answer."""
    excessive: Mask
    """They leave that answer far less often than others do on the same items."""
    constant: Mask
    """Besides, nobody bears them out where they do leave it. Their votes say nothing about the items."""


class Decline(NamedTuple):
    annotator: int
    sound: int
    """How many votes they cast before it."""
    later: Codes
    """Their votes from then on, in order."""
    score_before: float
    score_after: float


def find_habits(votes: Votes) -> Habits:
    """Tell constant clickers from honest people whose `votes` are mostly one label.

    Honest people make their few exceptions on the same items. So a habit is measured against the people whose
    exceptions are borne out, and constant clickers cannot shield each other by being the majority.
    """
    (answer, seeds, width), given = votes.exact, totals(votes.annotator)
    choice, choices = pd.factorize(votes.annotator * width + answer)
    uses = totals(choice)
    commonest = pd.Series(uses).groupby(choices // width).idxmax().to_numpy()
    favourite, habitual = choices[commonest] % width, uses[commonest]
    suspect = (habitual >= _HABITUAL_SHARE * given) & (given >= FEWEST_VOTES)
    if not suspect.any():
        return Habits(favourite, habitual / given, suspect, suspect)
    from scipy.special import gammainc

    usual = answer == favourite[votes.annotator]
    present, alike, elsewhere = _company(votes, choice, np.ones(len(given), dtype=bool))
    matches = totals(votes.annotator, ~usual * alike / np.maximum(present, 1))
    lucky = totals(votes.annotator, ~usual * (present > 0) * elsewhere)
    borne_out = (matches > 0) & (gammainc(matches, lucky) < 0.001)  # The Poisson chance of as many matches.
    # Among those who seldom make exceptions, a few in common are telling, unless they are lost among stray clicks.
    present, alike, elsewhere = _company(votes, choice, suspect)
    borne_out |= suspect & (totals(votes.annotator, ~usual * (alike - present * np.maximum(3 * elsewhere, 0.15))) > 0)
    seed = seeds[votes.item]
    passes_seeds = 2 * totals(votes.annotator, seed == answer) >= totals(votes.annotator, seed != MISSING)
    witness = borne_out if borne_out.any() else ~suspect & passes_seeds

    present, alike, elsewhere = _company(votes, choice, witness)
    here = np.where(present > 0, alike / np.maximum(present, 1), elsewhere)
    expected = habitual - np.maximum(totals(votes.annotator, usual * here), totals(votes.annotator, usual * elsewhere))
    expected *= witness.sum() > witness
    excessive = suspect & (expected >= np.maximum(6, 0.2 * habitual)) & (given - habitual < 0.2 * expected)
    return Habits(favourite, habitual / given, excessive, excessive & ~borne_out)


def _company(votes: Votes, choice: Codes, people: Mask) -> tuple[Floats, Floats, Floats]:
    """For each vote, of the others among `people`: how many are on its item, how many of those give its answer,
    and that answer's share of all their votes. `choice` numbers the pairs of annotator and answer.
    """
    (answer, _, width), among = votes.exact, people[votes.annotator]
    cell, _ = pd.factorize(votes.item * width + answer)
    present, alike, uses, own_uses, own = (
        totals(groups, among)[groups] for groups in (votes.item, cell, answer, choice, votes.annotator)
    )
    return present - among, alike - among, (uses - own_uses) / np.maximum(among.sum() - own, 1)


def is_at_chance(votes: Votes, counted: Mask) -> bool:
    """Whether neither the `counted` part of the `votes`, nor any two people, clearly agree more than by chance."""
    counts = Counts.of(votes.item[counted], votes.answer[counted], len(votes.answers.names))
    chance = ((counts.by_answer(counts.count) / counts.count.sum()) ** 2).sum()
    # Plain agreement needs no interval.
    if counts.agreeing_pairs.sum() > (0.2 + 0.8 * chance) * (counts.size * (counts.size - 1)).sum():
        return False
    alpha = alpha_of(counts)
    # The interval reaches two standard errors, and three are asked for.
    if alpha.value is None or alpha.low is None or alpha.value > min(0.2, 1.5 * (alpha.value - alpha.low)):
        return False
    pairs = pair_kappas(votes)
    # Among many pairs, some agree by luck.
    margin = (pairs["kappa"] - pairs["low"]) / 2 * -NormalDist().inv_cdf(0.002 / max(len(pairs), 1))
    return not (pairs["kappa"] > margin).any()


def find_declines(votes: Votes, credits: Credits) -> list[Decline]:
    """Find a change point in the `credits` of each person's `votes`, by a standardised cumulative sum (CUSUM)."""
    order = work_order(votes)
    got, evidence, given = credits.got[order], credits.evidence[order], np.bincount(votes.annotator)
    person, ends = np.repeat(np.arange(len(given)), given), np.cumsum(given)
    # Running totals over everyone, so that any stretch of one person's work is a difference.
    got_by, evidence_by = np.append(0, got.cumsum()), np.append(0, evidence.cumsum())

    def score(start: Codes | np.intp, stop: Codes | np.intp) -> Floats:
        return np.asarray((got_by[stop] - got_by[start]) / np.maximum(evidence_by[stop] - evidence_by[start], 1))

    starts, overall = ends - given, score(ends - given, ends)
    residual = got - np.repeat(overall, given) * evidence
    scatter, whole = np.add.reduceat(residual**2, starts) + 1e-9, np.maximum(evidence_by[ends] - evidence_by[starts], 1)

    def drops(place: Codes) -> Floats:
        """By how many standard errors the work before each place is better than the work from it on."""
        who = person[place]
        earlier = evidence_by[place] - evidence_by[starts[who]]
        part = np.clip(earlier / whole[who], 0.01, 0.99)
        surplus = got_by[place] - got_by[starts[who]] - overall[who] * earlier
        inside = np.minimum(place - starts[who], ends[who] - place) >= FEWEST_VOTES
        return np.asarray(inside * surplus / np.sqrt(scatter[who] * part * (1 - part)))

    # The sum can peak only just before a vote that is worse than its annotator's usual, after one that is not.
    peaks = np.flatnonzero((residual[:-1] >= 0) & (residual[1:] < 0)) + 1
    if not len(suspects := np.unique(person[peaks[drops(peaks) > _STANDARD_ERRORS]])):
        return []

    start, end, place = starts[person], ends[person], np.arange(len(order))
    form = np.empty(len(order))
    form[order] = score(np.maximum(start, place - FEWEST_VOTES), np.minimum(end, place + FEWEST_VOTES))
    company, item_form = totals(votes.item) - 1, totals(votes.item, form)
    declines = []
    for suspect in suspects.tolist():
        first, last = starts[suspect], ends[suspect]
        # Of the misses within two units of log-likelihood of the best point, the earliest is safest to check from.
        drop, missed = drops(place[first:last]), residual[first:last] < 0
        point = first + np.argmax((drop >= np.sqrt(drop.max() ** 2 - 4)) & missed | (drop == drop.max()))
        before, after, later = float(score(first, point)), float(score(point, last)), order[point:last]
        # Where the others were out of form on the same items, the items got harder.
        items = votes.item[later]
        others = (item_form[items] - form[later]).sum() / company[items].sum() if company[items].any() else before
        # A file that is sorted by label tells nothing of the order of work.
        answers = votes.exact[0][order[first:last]]
        mixed = np.count_nonzero(np.diff(answers)) >= (len(np.unique(answers)) if votes.levels else votes.exact[2])
        # Where one label prevails, a long stretch may hold only a few items that test anyone.
        telling = evidence[point:last].sum() ** 2 >= FEWEST_VOTES * (evidence[point:last] ** 2).sum()
        if mixed and telling and after < NEAR_CHANCE and min(before, others) > max(after, 0) + NEAR_CHANCE:
            declines.append(Decline(suspect, int(point - first), later, min(before, 1), max(after, 0)))
    return declines
