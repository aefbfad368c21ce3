"""Which of a model's labels can be accepted, with 95% confidence that few enough are wrong (Learn then Test).

The texts are put in an order without a look at the sample's labels. Ever longer starts of that order are then tested
against the sample, each by an exact hypergeometric test, under Wiens's fallback procedure: a test that passes hands
its share of the 5% on to the next. So all that pass hold together, and any of them may be chosen afterwards.
"""

import numpy as np

from emolabel_models.budget.corpus import Sample
from emolabel_models.votes.cells import Codes, Floats, Mask

RISK = 0.05
_GROWTH = 1.06
# Tests get their share of the risk at these multiples of the fewest sampled texts that could pass.
_STARTS = {1.5: 0.4, 4: 0.3, 10: 0.3}
_FEWEST_TO_CHECK = 10


def sample_needed(max_error: float) -> int:
    """The fewest sampled texts, all labelled right, that can show an error of `max_error` or less.

    >>> sample_needed(0.05)
    59
    """
    return int(np.ceil(np.log(RISK) / np.log1p(-max_error)))


def enough_to_check(max_error: float) -> int:
    """With fewer sampled texts than this, one label's own error says little about `max_error`."""
    return max(_FEWEST_TO_CHECK, int(np.ceil(1 / max_error)))


def accept(chances: Floats, given: Mask, sample: Sample, others: Sample, max_error: float) -> Mask:
    """For each text, whether the model's label can stand. Texts that people answered are among them.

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
    passed &= (within(sample, said & ~truth) <= max_error * within(sample, said)).all(axis=1)
    passed &= (within(sample, truth & ~said) <= max_error * truth.sum(axis=0)).all(axis=1)
    return place < lengths[passed].max(initial=0)


def _steps(texts: int, fewest: float) -> tuple[Codes, Floats]:
    """The lengths to test, and the share of the risk that each brings. `fewest` texts could just pass."""
    first = max(min(min(_STARTS) * fewest, texts), 1)
    lengths = np.unique(
        np.geomspace(first, max(texts, 1), 2 + int(np.log(max(texts, 1) / first) / np.log(_GROWTH))).round()
    )
    risks, step = np.zeros(len(lengths)), 0
    for multiple, share in _STARTS.items():
        # The last texts are too doubtful for a fresh start.
        step = int(np.searchsorted(lengths, round(multiple * fewest))) if multiple * fewest < 0.8 * texts else step
        risks[step] += share * RISK
    return lengths.astype(np.intp).clip(max=texts), risks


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
