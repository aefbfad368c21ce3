"""Kappa between two raters, for many pairs at once: annotator with annotator, and annotator with gold."""

import numpy as np
import pandas as pd

from emolabel_models.agreement.coefficients import ONE_LABEL
from emolabel_models.agreement.estimate import coefficient_interval, wording
from emolabel_models.votes.cells import MISSING, Codes, Floats, named, totals
from emolabel_models.votes.votes import Votes

PAIRED_ANNOTATORS = 100


def two_rater_kappa(
    group: Codes, first: Codes, second: Codes, count: Floats | None = None, pooled: bool = False
) -> pd.DataFrame:
    """Cohen's kappa within each group.

    Args:
        group: For each entry, the pair of raters that it belongs to.
        first: One rater's answer.
        second: The other's answer on the same item.
        count: How many items each entry stands for. By default, one.
        pooled: Whether to pool the two raters' label shares, which gives Fleiss' kappa.

    >>> table = np.array([[0, 4, 1], [0, 8, 0], [0, 1, 5]])
    >>> first, second = np.nonzero(table)
    >>> two_rater_kappa(0 * first, first, second, table[first, second])["kappa"].round(4).item()
    0.4842
    """
    groups, group = np.unique(group, return_inverse=True)
    count = np.ones(len(group)) if count is None else count
    n = totals(group, count)
    share = count / n[group]
    width = max(first.max(initial=0), second.max(initial=0)) + 1
    cells, places = np.unique(np.append(group * width + first, group * width + second), return_inverse=True)
    in_first, in_second = np.split(places, 2)
    first_shares, second_shares = totals(in_first, share, len(cells)), totals(in_second, share, len(cells))
    if pooled:
        first_shares = second_shares = (first_shares + second_shares) / 2
    differ = first != second
    observed = totals(group, share * differ)
    expected = 1 - totals(cells // width, first_shares * second_shares)
    expected = np.where(expected > 1e-12, expected, np.nan)
    item_expected = 2 - second_shares[in_first] - first_shares[in_second]
    influence = differ - observed[group] - (observed / expected)[group] * (item_expected - 2 * expected[group])
    variance = totals(group, share * influence**2) / np.maximum(n - 1, 1) / expected**2
    # With a rare label, the next agreement on it would move kappa further than anything seen so far.
    variance = np.maximum(variance, (2 * observed / (n * expected**2)) ** 2)
    low, high = coefficient_interval(observed, expected, variance, n, np.minimum(1, 2 * expected))
    kappa = 1 - observed / expected
    return pd.DataFrame(
        {
            "n": n.astype(int),
            "agreement": totals(group, count * ~differ) / n,
            "kappa": kappa,
            "low": low,
            "high": high,
            "wording": [wording(value) for value in kappa.tolist()],
            "reason": [ONE_LABEL if undefined else None for undefined in np.isnan(kappa).tolist()],
        },
        index=groups,
    )


def pair_kappas(votes: Votes, limit: int = PAIRED_ANNOTATORS) -> pd.DataFrame:
    """Cohen's kappa for each pair with items in common.

    Args:
        votes: The votes.
        limit: How many annotators to pair up. Those with most votes are taken.
    """
    from scipy import sparse

    busiest = np.sort(np.argsort(-np.bincount(votes.annotator), kind="stable")[:limit])
    busiest = busiest[np.argsort(named(busiest, votes.annotators), kind="stable")]
    place = np.full(len(votes.annotators), MISSING)
    place[busiest] = np.arange(len(busiest))
    kept = place[votes.annotator] != MISSING
    width = len(votes.answers.names)
    chosen = sparse.csr_array(
        (np.ones(kept.sum()), (votes.item[kept], place[votes.annotator[kept]] * width + votes.answer[kept])),
        shape=(len(votes.items), len(busiest) * width),
    )
    # One product holds every pair's table of answer against answer.
    tables = sparse.triu(chosen.T @ chosen, k=1).tocoo()
    (one, first), (other, second) = (np.divmod(axis.astype(np.intp), width) for axis in (tables.row, tables.col))
    pairs = two_rater_kappa(one * len(busiest) + other, first, second, tables.data)
    for column, places in zip(("annotator_2", "annotator_1"), np.divmod(pairs.index, len(busiest))[::-1], strict=True):
        pairs.insert(0, column, named(busiest[places], votes.annotators))
    return pairs.reset_index(drop=True)


def gold_kappas(votes: Votes) -> pd.DataFrame:
    """Each annotator's accuracy and Cohen's kappa on those of their `votes` that have a gold label."""
    gold = votes.gold[votes.item]
    known = gold != MISSING
    table = two_rater_kappa(votes.annotator[known], votes.answer[known], gold[known])
    table.insert(0, "annotator", named(table.index.to_numpy(), votes.annotators))
    return table.rename(columns={"agreement": "accuracy"}).sort_values("annotator", ignore_index=True)
