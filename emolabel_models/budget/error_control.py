"""Which of a model's labels can be accepted, with 95% confidence that few enough are wrong (Learn then Test).

The texts are put in an order without a look at the sample's labels. Ever longer starts of that order are then tested
against the sample, each by an exact hypergeometric test, under Wiens's fallback procedure: a test that passes hands
its share of the 5% on to the next. So all that pass hold together, and any of them may be chosen afterwards.
"""

from typing import NamedTuple

import numpy as np

from emolabel_models.budget.corpus import Sample
from emolabel_models.votes.cells import Codes, Floats, Mask, totals

RISK = 0.05
_GROWTH = 1.06
# A few tests get a fresh share of the risk, so that an early slip does not end it all. They reach from this multiple
# of the fewest texts that could pass to this part of all the texts.
_STARTS, _FIRST_START, _LAST_START = 3, 1.6, 0.7
_FEWEST_TO_CHECK = 10


class Accepted(NamedTuple):
    texts: Mask
    """Whether the model's label can stand on each. Texts that people answered are among them."""
    held_back_by: Mask
    """The labels whose own errors stopped it, where the average would have allowed more."""


def sample_needed(max_error: float) -> int:
    """The fewest sampled texts, all labelled right, that can show an error of `max_error` or less.

    >>> sample_needed(0.05)
    59
    """
    return int(np.ceil(np.log(RISK) / np.log1p(-max_error)))


def enough_to_check(max_error: float) -> int:
    """With fewer sampled texts than this, one label's own error says little about `max_error`."""
    return max(_FEWEST_TO_CHECK, int(np.ceil(1 / max_error)))


def accept(chances: Floats, given: Mask, sample: Sample, others: Sample, max_error: float) -> Accepted:
    """The most texts that the promise can be made for.

    Args:
        chances: By text and label, the cross-fitted model's, with NaN where it has none.
        given: By text and label, what the model would say.
        sample: A random sample of the texts, with what people said.
        others: All other texts that people answered. Their labels only count errors that need no allowance.
        max_error: The share of the unanswered, accepted texts that may differ from what people would say.
    """
    from scipy.stats import hypergeom

    size, rate = len(chances), len(sample.places) / len(chances)
    order = _safest_first(chances, given, enough_to_check(max_error) / rate)
    place = np.full(size, size)
    place[order] = np.arange(len(order))
    lengths, risks = _steps(len(order), sample_needed(max_error) / rate)

    def within(answered: Sample, marks: Mask) -> Codes:
        """By step and column, how many of the texts so far have a mark."""
        return np.stack([np.searchsorted(np.sort(place[answered.places[each]]), lengths) for each in marks.T], axis=1)

    def tally(answered: Sample) -> Codes:
        wrong = (given[answered.places] != answered.labels).any(axis=1)
        return within(answered, np.column_stack([np.ones_like(wrong), wrong])).T

    (drawn, wrong), (known, known_wrong) = tally(sample), tally(others)
    too_many = np.floor(max_error * (lengths - drawn - known)) + 1 + wrong + known_wrong
    p_values = np.where(too_many > lengths, 0, hypergeom.cdf(wrong, lengths, too_many.clip(max=lengths), drawn))
    passed, risk = np.zeros(len(lengths), dtype=bool), 0.0
    for step, p_value in enumerate(p_values):
        risk += risks[step]
        passed[step] = risk > 0 and p_value <= risk
        risk *= passed[step]

    # No label may hide behind the average: neither by being given wrongly, nor by losing its own texts to others.
    said, truth = given[sample.places], sample.labels
    checked, is_given = within(sample, said), [place[says].min(initial=size) < lengths for says in given.T]
    passed &= ((2 * checked >= enough_to_check(max_error)) | ~np.transpose(is_given)).all(axis=1)
    is_bad = within(sample, said & ~truth) > max_error * checked
    # One text may be an annotator's slip, which on a rare label would stop everything.
    is_bad |= within(sample, truth & ~said) > np.maximum(max_error * truth.sum(axis=0), 1)
    length = lengths[passed & ~is_bad.any(axis=1)].max(initial=0)
    return Accepted(place < length, is_bad[passed & (lengths > length)][:1].any(axis=0))


def _steps(texts: int, fewest: float) -> tuple[Codes, Floats]:
    """The lengths to test, and the share of the risk that each brings. `fewest` texts could just pass."""
    last = max(texts, 1)
    first = max(min(_FIRST_START * fewest, last), 1)
    lengths = np.unique(np.geomspace(first, last, 2 + int(np.log(last / first) / np.log(_GROWTH))).round())
    starts = np.searchsorted(lengths, np.geomspace(first, max(first, _LAST_START * last), _STARTS).round())
    return lengths.astype(np.intp).clip(max=texts), totals(starts, size=len(lengths)) * RISK / _STARTS


def _safest_first(chances: Floats, given: Mask, fewest: float) -> Codes:
    """The texts in order of the error that the model itself expects of its worst label, once it has come to them.

    A label starts to be given only with its `fewest` surest texts, so that the sample will hold enough to check it.
    """
    levels = np.where(np.isnan(chances).any(axis=1), np.inf, 0)
    chances = np.nan_to_num(chances)
    for chance, says in zip(chances.T, given.T, strict=True):
        own, rest = np.flatnonzero(says), np.flatnonzero(~says)
        own, rest = own[np.argsort(-chance[own], kind="stable")], rest[np.argsort(chance[rest], kind="stable")]
        wrongly_given = np.cumsum(1 - chance[own]) / np.arange(1, len(own) + 1)
        levels[own] = np.maximum(levels[own], wrongly_given)
        levels[rest] = np.maximum(levels[rest], np.cumsum(chance[rest]) / max(chance.sum(), 1e-9))
    for says in given.T:
        own_levels = np.sort(levels[says])
        levels[says] = levels[says].clip(min=own_levels[int(fewest)] if fewest < len(own_levels) else np.inf)
    # Equals are shuffled, since a file may be sorted by what matters.
    order = np.lexsort([np.random.default_rng(0).random(len(levels)), levels])
    return order[: np.isfinite(levels).sum()]
