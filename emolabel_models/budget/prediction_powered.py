"""A share among many texts, from a model's guesses that a random sample corrects (prediction-powered inference).

The estimate is that of PPI++ (Angelopoulos, Duchi and Zrnic 2023). Its usual normal interval fails for a rare label
or a small group, where the sample may hold none of the model's errors. So the interval is a score interval. Where
the model does not narrow it, the sample's own share and Wilson's interval stand in its place.
"""

from statistics import NormalDist

import numpy as np

from emolabel_models.votes.cells import Codes, Floats, Mask, totals

_Z = NormalDist().inv_cdf(0.975)
_POISSON_LOW = [0.0513, 0.3554]


def estimate_share(guess: Floats, groups: Codes, sampled: Codes, truth: Mask) -> Floats:
    """Rows for the share of one label and the ends of its 95% interval, with a column for each group.

    Args:
        guess: For every text, the chance of the label, from a model that never saw that text's answer.
        groups: For every text, its group. One with no sampled text gets NaN, from 0 to 1.
        sampled: The places of a random sample.
        truth: Whether people gave each of those the label.
    """
    texts, group = totals(groups), groups[sampled]
    count = totals(group, size=len(texts))
    known = count.clip(min=1)

    def mean(values: Floats | Mask) -> Floats:
        return totals(group, values, len(texts)) / known

    # One weight serves all groups, since a small group could not tell its own.
    own, plain = guess[sampled] - mean(guess[sampled])[group], mean(truth)
    weight = float(np.clip(own @ truth / (own @ own + 1e-12), 0, 1))
    guessed, errors = weight * totals(groups, guess) / texts.clip(min=1), truth - weight * guess[sampled]
    bias, unseen = mean(errors), 1 - count / texts.clip(min=1)
    share = (guessed + bias).clip(0, 1)
    errors -= bias[group]
    spread, skew = mean(errors**2), mean(errors**3)
    highest = np.zeros(len(texts))
    np.maximum.at(highest, groups, weight * guess)

    def reach(sign: int, worst: Floats) -> Floats:
        """How far the share may lie on one side. The sample is taken to have just missed one `worst` error there."""
        variance, third = spread + weight * worst**2 / known, sign * skew + weight * worst**3 / known
        slope = np.where(variance > 0, third.clip(min=0) / variance.clip(min=1e-12), worst)
        return _score_reach(variance, slope, _Z**2 * unseen / known)

    low, high = share - reach(-1, highest + bias), share + reach(1, 1 - bias)
    found = np.stack([share, low.clip(min=0), high.clip(max=1)])
    alone = np.stack([plain, _wilson_low(plain, known, unseen), 1 - _wilson_low(1 - plain, known, unseen)])
    found = np.where(found[2] - found[1] <= alone[2] - alone[1], found, alone)
    return np.where(count > 0, found, np.array([[np.nan], [0], [1]]))


def _score_reach(variance: Floats, slope: Floats, scale: Floats) -> Floats:
    """The d at which d² = scale · (variance + slope · d − d²)."""
    half = scale * slope / 2
    return np.asarray((half + np.sqrt(half**2 + (1 + scale) * scale * variance)) / (1 + scale))


def _wilson_low(share: Floats, count: Floats, unseen: Floats) -> Floats:
    """Wilson's low end, with the Poisson bound for one or two hits (Brown, Cai and DasGupta), where his is too high."""
    reach = _score_reach(share * (1 - share), 2 * share - 1, _Z**2 * unseen / count)
    hits = np.round(share * count)
    by_poisson = (share - np.select([hits == 1, hits == 2], _POISSON_LOW, np.inf) / count).clip(min=0)
    return np.asarray((share - np.maximum(reach, by_poisson * np.sqrt(unseen))).clip(min=0))
