"""How much more often people choose the model's first label when they are shown it than when they are not."""

from typing import NamedTuple

import numpy as np

from emolabel_models.agreement.estimate import t_quantile
from emolabel_models.effects.practice import NO_COMPARISON, ONE_WAY, contrasts, follows_one_way
from emolabel_models.votes.cells import MISSING, Codes, Mask, totals
from emolabel_models.votes.suggestions import Suggestions, includes
from emolabel_models.votes.votes import Votes


class Anchoring(NamedTuple):
    anchoring: float = np.nan
    low: float = np.nan
    high: float = np.nan
    when_shown: float = np.nan
    when_not_shown: float = np.nan
    items: int = 0
    reason: str | None = None


def measure_anchoring(
    votes: Votes, lists: Suggestions, earlier: Codes, shown: Mask, unshown: Mask, others: Mask
) -> Anchoring:
    """Compare votes at the same stage of the work and, where most items were labelled both ways, on the same item.

    Args:
        votes: All votes.
        lists: Their suggestions.
        earlier: Their `experience`.
        shown: The votes that were cast with this model's shortlist on screen.
        unshown: Those cast with none.
        others: The unshown votes whose recorded suggestion is this model's.
    """
    if not shown.any():
        return Anchoring(reason="no vote was cast with a suggestion on screen, as far as the votes record")
    if not unshown.any():
        return Anchoring(reason="no vote was cast without a shortlist, so there is nothing to compare with")
    paired = unshown & (totals(votes.item, shown) > 0)[votes.item]
    others = others & (lists.first != MISSING)
    if paired.any() and paired.sum() >= (others & ~paired).sum():
        shown, unshown = shown & (totals(votes.item, paired) > 0)[votes.item], paired
        rows, offer, chose = _offers(votes, lists, shown, unshown)
    elif others.any():
        unshown, rows = others, np.flatnonzero(shown | others)
        offer, chose = np.zeros_like(rows), lists.took_first[rows]
    else:
        return Anchoring(reason="no vote without a shortlist is on an item whose suggestion is known")
    if follows_one_way(votes.annotator, earlier, unshown, shown)[-1]:
        return Anchoring(reason=ONE_WAY)
    [found] = contrasts(chose.astype(float), shown[rows].astype(np.intp), earlier[rows], offer, votes.item[rows])
    if np.isnan(found.effect):
        return Anchoring(reason=NO_COMPARISON)
    *sides, items = (np.count_nonzero(totals(votes.item, side)) for side in (shown, unshown, shown | unshown))
    # One made-up item for each direction keeps the interval open where a few items all came out alike.
    reach = float(t_quantile(min(sides)) * np.sqrt(found.error**2 + 2 / (min(sides) + 2) ** 2))
    when_shown = float(lists.took_first[shown].mean())
    effect, low, high = np.clip(found.effect + np.array([0, -reach, reach]), -1, 1).round(9).tolist()
    return Anchoring(effect, low, high, when_shown, min(1, max(0, when_shown - effect)), int(items))


def _offers(votes: Votes, lists: Suggestions, shown: Mask, unshown: Mask) -> tuple[Codes, Codes, Mask]:
    """Hold each unshown vote against every offer on its item: every first label that the item was shown with.

    Returns the votes, some of them repeated, the offer that each is held against, and whether it chose that label.
    """
    width, rows, blind = len(votes.answers.labels) + 1, np.flatnonzero(shown), np.flatnonzero(unshown)
    offers, offer = np.unique(votes.item[rows] * width + lists.first[rows], return_inverse=True)
    start, stop = (np.searchsorted(offers // width, votes.item[blind], side) for side in ("left", "right"))
    met = np.repeat(stop - np.cumsum(stop - start), stop - start) + np.arange((stop - start).sum())
    rows, offer = np.append(rows, np.repeat(blind, stop - start)), np.append(offer, met)
    return rows, offer, includes(votes, votes.answer[rows], offers[offer] % width)
