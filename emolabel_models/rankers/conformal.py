"""Shortlists that hold the right label a chosen share of the time (conformal prediction).

Labelled texts are scored by a fit that never saw them. To cover 95%, find the score that the right
label reached on 95% of those, and list every label that reaches it. The promise holds on average,
for new texts drawn like the labelled ones, however good or bad the ranker is. A neutral label that is on
screen anyway is always covered. With several emotions to a text, the promise is about each of them.
"""

import math

import numpy as np

from emolabel_config.errors import EmoLabelError
from emolabel_models.phrases import option
from emolabel_models.rankers.base import Ranker
from emolabel_models.rankers.examples import UNLABELLED, Examples, Floats, Integers, Mask

_FOLDS = 5
# With this many, the coverage is known to half a point and further fits are not worth their time.
_ENOUGH_HELD_OUT = 2_000
_ROUNDING = 1e-9


def fit_with_coverage[R: Ranker](ranker: R, examples: Examples) -> R:
    """Fit on all examples, and keep the held-out scores that `coverage=` needs.

    Args:
        ranker: It is fitted in place.
        examples: Labelled texts, and any unlabelled ones.
    """
    ranker.fit_examples(examples)
    folds = examples.folds(_FOLDS)
    has_label = examples.targets != UNLABELLED
    scores: list[float] = []
    for fold in range(_FOLDS):
        held_out = has_label & (folds == fold)
        if not held_out.any() or (ranker.needs_labels and not (has_label & ~held_out).any()):
            continue
        judge = ranker
        if ranker.learns_from_labels:
            judge = ranker.untrained().fit_examples(examples.select(~held_out))
        scores.extend(_right_label_scores(judge, examples.select(held_out), seed=fold))
        if len(scores) >= _ENOUGH_HELD_OUT:
            break
    ranker.held_out_scores_ = np.sort(scores)
    return ranker


def _right_label_scores(judge: Ranker, tested: Examples, seed: int) -> Floats:
    """A text that the judge was pretrained on is too easy for it, and would make every list too short.

    For such a text a label is drawn from the judge's own probabilities, so the promise rests on their calibration.
    """
    scores = judge.label_scores(tested.texts)
    drawn = (np.log(scores + _ROUNDING) + np.random.default_rng(seed).gumbel(size=scores.shape)).argmax(axis=1)
    right = np.where(judge.pretrained_on(tested.texts), drawn, tested.targets)
    return np.where(counted_labels(judge)[right], judge.merits(scores)[np.arange(len(tested)), right], np.inf)


def counted_labels(ranker: Ranker) -> Mask:
    """Which labels take a place on a shortlist. A neutral one does so only in the papers' rankers.

    Args:
        ranker: Any ranker.
    """
    return np.array([ranker.counts_neutral or name != ranker.scheme.neutral for name in ranker.scheme.names])


def labels_needed(coverage: float) -> int:
    """The fewest held-out labels that can back a promise of this coverage.

    Args:
        coverage: A share between 0 and 1.

    >>> labels_needed(0.95)
    19
    """
    if not 0 < coverage < 1:
        raise EmoLabelError(f"Coverage is a share between 0 and 1, such as 0.95, not {coverage:g}.")
    return max(1, math.ceil(coverage / (1 - coverage) - _ROUNDING))


def can_cover(ranker: Ranker, coverage: float) -> bool:
    """Whether the ranker has enough held-out scores to promise this coverage.

    Args:
        ranker: Any ranker.
        coverage: A share between 0 and 1.
    """
    return len(ranker.ensure_fitted().held_out_scores_) >= labels_needed(coverage)


def covering_lengths(ranker: Ranker, scores: Floats, coverage: float) -> Integers:
    """For each row of label scores, the length of the shortest list that keeps the promise.

    Args:
        ranker: One that was fitted for coverage.
        scores: The ranker's `label_scores` for some texts.
        coverage: The share of lists that are to hold the right label.
    """
    held_out = ranker.ensure_fitted().held_out_scores_
    if not can_cover(ranker, coverage):
        raise EmoLabelError(
            f"A coverage of {coverage:g} takes at least {labels_needed(coverage)} labelled texts "
            f"to check against, and this model has {len(held_out)}. "
            f"Give it more to train on, or leave out {option('coverage')}."
        )
    allowed_misses = max(1, math.floor((len(held_out) + 1) * (1 - coverage) + _ROUNDING))
    threshold = held_out[min(allowed_misses, len(held_out)) - 1]
    lengths: Integers = np.maximum(1, (ranker.merits(scores) >= threshold)[:, counted_labels(ranker)].sum(axis=1))
    return lengths
