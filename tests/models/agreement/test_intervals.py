"""People give the true label with some chance, and otherwise guess by the labels' shares. Kappa is its square."""

import numpy as np
import pytest
from scipy import stats

from benchmarks.crowds import Panel
from emolabel_models import measure_agreement
from emolabel_models.agreement.coefficients import ac1_of, alpha_of, kappa_of, raw_agreement_of
from emolabel_models.agreement.counts import Counts
from emolabel_models.agreement.estimate import t_quantile
from emolabel_models.agreement.two_raters import two_rater_kappa

TRIALS = 400
STUDIES = {
    "tiny": (12, 4, [0.2] * 5, 0.85),
    "training round": (21, 3, [1 / 7] * 7, 0.8),
    "nearly perfect": (30, 2, [0.5, 0.5], 0.95),
    "rare label": (100, 3, [0.95, 0.05], 0.3),
    "chance": (200, 5, [0.25] * 4, 0),
    "usual": (300, 3, [0.4, 0.3, 0.2, 0.1], 0.75),
}


def trials(items, people, shares, skill):
    random = np.random.default_rng(0)
    truth, guesses = (random.choice(len(shares), (TRIALS, items, count), p=shares) for count in (1, people))
    return np.where(random.random(guesses.shape) < skill, truth, guesses), random.random(guesses.shape) > 0.15


@pytest.mark.parametrize("study", STUDIES)
def test_intervals_cover_the_truth_95_times_in_100(study):
    _, _, shares, skill = STUDIES[study]
    count, chance = len(shares), np.dot(shares, shares)
    raw, ac1_chance = skill**2 + (1 - skill**2) * chance, (1 - chance) / (count - 1)
    rarest = np.arange(count) == count - 1
    coefficients = [
        (alpha_of, skill**2),
        (kappa_of, skill**2),
        (raw_agreement_of, raw),
        (lambda counts: ac1_of(counts, count), (raw - ac1_chance) / (1 - ac1_chance)),
        (lambda counts: alpha_of(counts.for_one_label(rarest)), skill**2),
        (lambda counts: alpha_of(counts, np.abs(np.subtract.outer(range(count), range(count))) / count), skill**2),
    ]
    samples = [
        Counts.of(np.nonzero(kept)[0], labels[kept], count)
        for labels, kept in zip(*trials(*STUDIES[study]), strict=True)
    ]
    for coefficient, truth in coefficients:
        estimates = [estimate for estimate in map(coefficient, samples) if estimate.low is not None]
        coverage = np.mean([estimate.low <= truth <= estimate.high for estimate in estimates])
        assert 0.92 <= coverage <= (0.98 if study in ("chance", "usual") else 1)


@pytest.mark.parametrize("study", STUDIES)
@pytest.mark.parametrize("pooled", [False, True])
def test_two_rater_intervals_cover_the_truth(study, pooled):
    labels, _ = trials(*STUDIES[study])
    trial = np.repeat(np.arange(TRIALS), labels.shape[1])
    table = two_rater_kappa(trial, labels[..., 0].ravel(), labels[..., 1].ravel(), pooled=pooled).dropna(subset="low")
    truth = STUDIES[study][3] ** 2
    assert ((table["low"] <= truth) & (truth <= table["high"])).mean() >= 0.92


def test_the_t_quantile_is_scipys():
    counts = np.array([0, 1, *range(2, 200), 10**6])
    np.testing.assert_allclose(t_quantile(counts), stats.t.ppf(0.975, counts - 1), atol=1e-6)


def test_graded_intervals_hold_the_true_value():
    votes = Panel(items=6000).sample(0)[0]
    truth = measure_agreement(votes, pairs=0).applicable
    studies = [measure_agreement(votes[start : start + 160], pairs=0).applicable for start in range(0, 9600, 160)]
    for key in ("krippendorff_alpha_ordinal", "krippendorff_alpha_interval", "split_half_reliability"):
        assert np.mean([each[key].low <= truth[key].value <= each[key].high for each in studies]) >= 0.92
