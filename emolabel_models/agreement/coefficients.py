"""Agreement among any number of annotators, with gaps allowed.

Each coefficient is 1 − observed / expected disagreement. Its variance comes from how much each item
moves it (the linearisation in Gwet's Handbook of Inter-Rater Reliability), so nothing is resampled.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Unpack

import numpy as np

from emolabel_models.agreement.counts import Counts
from emolabel_models.agreement.estimate import (
    Estimate,
    coefficient_interval,
    or_none,
    share_interval,
    wording,
)
from emolabel_models.votes.cells import Floats
from emolabel_models.votes.levels import RATED
from emolabel_models.votes.reader import ReadingOptions, Source, read_votes
from emolabel_models.votes.votes import Votes

NO_OVERLAP = "no item has two annotations"
ALL_ALIKE = "the answers compared are all alike, so chance explains all agreement"
NO_CATEGORIES = Estimate(None, reason="the ratings are on several scales, or on one with too many steps")


def krippendorff_alpha(source: Source, **reading: Unpack[ReadingOptions]) -> Estimate:
    """Krippendorff's nominal alpha. Items with a single annotation are left out.

    Args:
        source: A file, a DataFrame, or the result of `read_votes`. If some votes are `sampled`, only those count.
        **reading: How to read the source, as for `read_annotations`: `item=`, `annotator=`, `label=` and so on.

    >>> import pandas as pd
    >>> round(krippendorff_alpha(pd.DataFrame({"Ana": list("aabb"), "Bo": list("aaba")})).value, 3)
    0.533
    """
    return _on_whole_answers(read_votes(source, **reading).representative, alpha_of)


def fleiss_kappa(source: Source, **reading: Unpack[ReadingOptions]) -> Estimate:
    """Agreement beyond chance among any number of annotators (Fleiss, 1971), extended to gaps as by Gwet.

    Items with a single annotation count towards label shares but not towards agreement.

    Args:
        source: A file, a DataFrame, or the result of `read_votes`. If some votes are `sampled`, only those count.
        **reading: How to read the source, as for `read_annotations`: `item=`, `annotator=`, `label=` and so on.

    >>> import pandas as pd
    >>> round(fleiss_kappa(pd.DataFrame({"Ana": list("aabb"), "Bo": list("aaba")})).value, 3)
    0.467
    """
    return _on_whole_answers(read_votes(source, **reading).representative, kappa_of)


def explained(estimate: Estimate, votes: Votes) -> Estimate:
    """An `estimate` on all the `votes`. If it is undefined because they give one answer, its reason says which."""
    if estimate.reason != ALL_ALIKE:
        return estimate
    shared = np.flatnonzero(np.bincount(votes.item)[votes.item] > 1)
    if np.ptp(votes.exact[0][shared]):  # They differ in what this coefficient does not see, such as their levels.
        return estimate
    which = "every answer" if len(shared) == len(votes) else "on the items that have more than one, every answer"
    answer, what = votes.spelt("answer", shared[:1])[0], "label" if votes.kind == "one" else "answer"
    return replace(estimate, reason=f"{which} is {answer}, and with one {what} chance explains all agreement")


def raw_agreement_of(counts: Counts) -> Estimate:
    """The share of an item's pairs of votes that agree, averaged over the items of `counts`."""
    if not (n := int(counts.pairable.sum())):
        return Estimate(None, reason=NO_OVERLAP)
    observed, influence = _observed_disagreement(counts)
    low, high = share_interval(1 - observed, _variance(counts, influence), n)
    return Estimate(1 - observed, or_none(low), or_none(high), n)


def kappa_of(counts: Counts) -> Estimate:
    """Fleiss' kappa of the votes in `counts`."""
    return _against_chance(counts, lambda shares: shares, bounded=True)


def ac1_of(counts: Counts, categories: int) -> Estimate:
    """Gwet's AC1, which unlike kappa does not sink when one label prevails.

    Args:
        counts: The votes.
        categories: How many answers could have been given.
    """
    return _against_chance(counts, lambda shares: (1 - shares) / (categories - 1), bounded=False)


def alpha_of(counts: Counts, distances: Floats | None = None) -> Estimate:
    """Krippendorff's alpha.

    Args:
        counts: The votes.
        distances: Between each two answers. None stands for 0 and 1.
    """
    used = counts.by_answer(counts.count * counts.pairable[counts.item])
    if (undefined := _undefined(counts, used)) is not None:
        return undefined
    total, size = used.sum(), counts.size * (counts.size > 1)
    shares = used / total
    if distances is None:
        apart, from_others = counts.size * (counts.size - 1) - counts.agreeing_pairs, 1 - shares
    else:
        apart, from_others = np.zeros(len(size)), distances @ shares
        for first, second in counts.differing_pairs():
            gaps = distances[counts.answer[first], counts.answer[second]]
            np.add.at(apart, counts.item[first], 2 * counts.count[first] * counts.count[second] * gaps)
    apart = apart / np.maximum(size - 1, 1)
    observed, by_chance = float((counts.weight * apart).sum() / total), float(shares @ from_others)
    item_chance = counts.by_item(counts.count * from_others[counts.answer]) * (size > 0)
    expected = by_chance * total / (total - 1)
    influence = apart - observed * size - 2 * observed / by_chance * (item_chance - by_chance * size)
    return _estimate(counts, observed, expected, influence / total, shares)


def _against_chance(counts: Counts, chance_of: Callable[[Floats], Floats], bounded: bool) -> Estimate:
    """`chance_of` gives, from the answers' shares, the chance that a vote for each meets agreement."""
    items, within_item = counts.weight.sum(), counts.count / counts.size[counts.item]
    shares = counts.by_answer(within_item * counts.weight[counts.item]) / items
    if (undefined := _undefined(counts, shares)) is not None:
        return undefined
    observed, influence = _observed_disagreement(counts)
    chance = chance_of(shares)
    expected = 1 - float(shares @ chance)
    item_expected = 1 - counts.by_item(within_item * chance[counts.answer])
    influence = influence - 2 * observed / expected * (item_expected - expected) / items
    return _estimate(counts, observed, expected, influence, shares if bounded else None)


def _observed_disagreement(counts: Counts) -> tuple[float, Floats]:
    disagreement = 1 - counts.agreeing_pairs / np.maximum(counts.size * (counts.size - 1), 1)
    observed = float((disagreement * counts.pairable).sum() / counts.pairable.sum())
    return observed, (disagreement - observed) * (counts.size > 1) / counts.pairable.sum()


def _undefined(counts: Counts, shares: Floats) -> Estimate | None:
    if not (n := int(counts.pairable.sum())):
        return Estimate(None, reason=NO_OVERLAP)
    return Estimate(None, n=n, reason=ALL_ALIKE) if np.count_nonzero(shares) < 2 else None


def _estimate(counts: Counts, observed: float, expected: float, influence: Floats, shares: Floats | None) -> Estimate:
    n, value = int(counts.pairable.sum()), float(1 - observed / expected)
    ceiling, telling, variance = 1.0, float(n), _variance(counts, influence) / expected**2
    if shares is not None:
        # Where one answer prevails, only the items on which someone chose another say anything.
        ceiling = min(1.0, max(observed, 2 * (1 - float(shares.max()))))
        others = counts.by_item(counts.count * (counts.answer != shares.argmax())) > 0
        telling = min(n, max(2, float((counts.pairable * others).sum())))
    if shares is not None and ceiling < 1:
        # If those items all came out alike, the variance would claim more than their votes can tell.
        comparisons = max(1, float((counts.pairable * others * (counts.size - 1)).sum()))
        variance = max(variance, observed * (ceiling - observed) / comparisons / expected**2)
    low, high = coefficient_interval(observed, expected, variance, telling, ceiling)
    return Estimate(value, or_none(low), or_none(high), n, wording(value))


def _variance(counts: Counts, influence: Floats) -> float:
    n = counts.pairable.sum()
    return float((counts.weight * influence**2).sum() * n / max(n - 1, 1))


def _on_whole_answers(votes: Votes, coefficient: Callable[[Counts], Estimate]) -> Estimate:
    if votes.levels and votes.answers.labels == (RATED,):
        return NO_CATEGORIES
    return explained(coefficient(Counts.of(votes.item, votes.answer, len(votes.answers.names))), votes)
