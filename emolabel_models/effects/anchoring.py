"""How much more often people choose the model's first label when they are shown it than when they are not."""

from typing import NamedTuple

import numpy as np

from emolabel_models.agreement.estimate import t_quantile
from emolabel_models.votes.cells import MISSING, Codes, Floats, Mask, totals
from emolabel_models.votes.suggestions import Suggestions, includes
from emolabel_models.votes.votes import Votes

# Items are compared with themselves where that uses at least this share of the votes cast without a list.
_MOSTLY = 0.5


class Anchoring(NamedTuple):
    anchoring: float = np.nan
    low: float = np.nan
    high: float = np.nan
    when_shown: float = np.nan
    when_not_shown: float = np.nan
    items: int = 0
    reason: str | None = None


def measure_anchoring(votes: Votes, lists: Suggestions, shown: Mask, unshown: Mask, others: Mask) -> Anchoring:
    """Set the `shown` votes against the `unshown`. `others` are unshown votes whose suggestion is this model's."""
    if not shown.any():
        return Anchoring(reason="no vote was cast with a suggestion on screen")
    size = len(votes.items)
    seen = totals(votes.item[shown], size=size) > 0
    paired = unshown & seen[votes.item]
    alone = others & ~paired & (lists.first != MISSING)
    if paired.any() and paired.sum() >= _MOSTLY * (paired.sum() + alone.sum()):
        return _within_items(votes, lists, shown, paired)
    if not alone.any():
        return Anchoring(reason="no vote without a shortlist is on an item whose suggestion is known")
    return _between_items(votes.item, lists.took_first, shown, others & (lists.first != MISSING))


def _within_items(votes: Votes, lists: Suggestions, shown: Mask, unshown: Mask) -> Anchoring:
    """An item's own difficulty drops out. Each shown vote meets the share of unshown votes for its suggestion."""
    size, width = len(votes.items), len(votes.answers.labels) + 1
    blind_votes = totals(votes.item[unshown], size=size)
    rows = np.flatnonzero(shown & (blind_votes[votes.item] > 0))
    offers, offer = np.unique(votes.item[rows] * width + lists.first[rows], return_inverse=True)
    offer_item, offer_label = np.divmod(offers, width)
    # Each unshown vote is held against every first label that its item was shown with.
    blind = np.flatnonzero(unshown)
    start, stop = (np.searchsorted(offer_item, votes.item[blind], side) for side in ("left", "right"))
    met = np.repeat(stop - np.cumsum(stop - start), stop - start) + np.arange((stop - start).sum())
    chose = includes(votes, np.repeat(votes.answer[blind], stop - start), offer_label[met])
    unprompted = totals(met, chose, len(offers)) / blind_votes[offer_item]

    _, item = np.unique(votes.item[rows], return_inverse=True)
    with_list, without = (totals(item, rate) / totals(item) for rate in (lists.took_first[rows], unprompted[offer]))
    count = len(with_list)
    influence = (with_list - without - (with_list - without).mean()) / count
    return _estimate(with_list.mean(), without.mean(), influence, count, count)


def _between_items(item: Codes, took_first: Mask, shown: Mask, unshown: Mask) -> Anchoring:
    rates = [took_first[group].mean() for group in (shown, unshown)]
    influence = totals(
        item, shown * (took_first - rates[0]) / shown.sum() - unshown * (took_first - rates[1]) / unshown.sum()
    )
    fewer = min(len(np.unique(item[group])) for group in (shown, unshown))
    return _estimate(rates[0], rates[1], influence, fewer, len(np.unique(item[shown | unshown])))


def _estimate(with_list: float, without: float, influence: Floats, count: int, items: int) -> Anchoring:
    # One made-up item for each direction keeps the interval open where a few items all came out alike.
    variance = (influence**2).sum() * count / max(count - 1, 1) + 2 / (count + 2) ** 2
    effect, reach = with_list - without, float(t_quantile(count) * np.sqrt(variance))
    low, high = np.clip((effect - reach, effect + reach), -1, 1).tolist()
    return Anchoring(float(effect), low, high, float(with_list), float(without), items)
