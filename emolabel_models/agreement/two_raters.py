"""Kappa between two raters, for many pairs at once: annotator with annotator, and annotator with gold."""

from itertools import pairwise

import numpy as np
import pandas as pd

from emolabel_models.agreement.coefficients import ALL_ALIKE
from emolabel_models.agreement.estimate import coefficient_interval, wording
from emolabel_models.agreement.graded import weighted_kappa, weighted_sums, weighted_table
from emolabel_models.votes.cells import MISSING, Codes, Floats, named, totals
from emolabel_models.votes.levels import RATED, Levels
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
            "reason": [ALL_ALIKE if undefined else None for undefined in np.isnan(kappa).tolist()],
        },
        index=groups,
    )


def pair_kappas(votes: Votes, limit: int = PAIRED_ANNOTATORS) -> pd.DataFrame:
    """Cohen's kappa for each pair with items in common: plain for labels, weighted for numbers, both for one scale.

    Args:
        votes: The votes.
        limit: How many annotators to pair up. Those with most votes are taken.
    """
    busiest = np.sort(np.argsort(-np.bincount(votes.annotator), kind="stable")[: 0 if votes.anonymous else limit])
    busiest = busiest[np.argsort(named(busiest, votes.annotators), kind="stable")]
    place = np.full(len(votes.annotators), MISSING)
    place[busiest] = np.arange(len(busiest))
    rows = np.flatnonzero((place != MISSING)[votes.annotator])
    person = place[votes.annotator[rows]]
    pairs = _side_by_side(
        _plain_pairs(votes, rows, person, len(busiest)) if has_labels(votes) else None,
        _weighted_pairs(votes, votes.graded, rows, person, len(busiest)) if votes.graded else None,
    )
    for column, places in zip(("annotator_2", "annotator_1"), np.divmod(pairs.index, len(busiest))[::-1], strict=True):
        pairs.insert(0, column, votes.annotator_ids(busiest[places]))
    return pairs.reset_index(drop=True)


def gold_kappas(votes: Votes) -> pd.DataFrame:
    """Each annotator's accuracy and kappa, as in `pair_kappas`, on those of their `votes` that have a gold label."""
    rows = np.flatnonzero((votes.gold != MISSING)[votes.item])
    rows = rows[np.argsort(votes.annotator[rows], kind="stable")]
    who, item, levels = votes.annotator[rows], votes.item[rows], votes.graded
    table = _side_by_side(
        two_rater_kappa(who, votes.answer[rows], votes.gold[item]) if has_labels(votes) else None,
        weighted_kappa(who, levels.scaled(levels.given[:, rows]), levels.scaled(levels.gold[:, item]))
        if levels
        else None,
    ).drop(columns="agreement", errors="ignore")
    table.insert(0, "annotator", votes.annotator_ids(table.index.to_numpy()))
    table.insert(2, "accuracy", totals(who, votes.matches("gold", rows))[table.index] / table["n"])
    return table.sort_values("annotator", ignore_index=True)


def has_labels(votes: Votes) -> bool:
    """Whether each of the `votes` is one category. Levels on several scales, or on a fine one, are not."""
    return not votes.levels or (votes.kind == "ratings" and votes.answers.labels != (RATED,))


def _side_by_side(plain: pd.DataFrame | None, weighted: pd.DataFrame | None) -> pd.DataFrame:
    table = pd.concat([plain, weighted], axis=1)
    return table.loc[:, ~table.columns.duplicated()]


def _plain_pairs(votes: Votes, rows: Codes, person: Codes, people: int) -> pd.DataFrame:
    from scipy import sparse

    width = len(votes.answers.names)
    cells = votes.item[rows], person * width + votes.answer[rows]
    chosen = sparse.csr_array((np.ones(len(rows)), cells), shape=(len(votes.items), people * width))
    # One product holds every pair's table of answer against answer.
    tables = sparse.triu(chosen.T @ chosen, k=1).tocoo()
    (one, first), (other, second) = (np.divmod(axis.astype(np.intp), width) for axis in (tables.row, tables.col))
    return two_rater_kappa(one * people + other, first, second, tables.data)


def _weighted_pairs(votes: Votes, levels: Levels, rows: Codes, person: Codes, people: int) -> pd.DataFrame:
    """Each person against all who come after them, so that no more is held at once than there are votes."""
    order = np.argsort(person.astype(np.min_scalar_type(people)), kind="stable")
    item, person, numbers = (
        votes.item[rows[order]],
        person[order],
        levels.scaled(levels.given.take(rows[order], axis=1)),
    )
    sums, own = [weighted_sums(person[:0], numbers[:, :0], numbers[:, :0])], np.full(len(votes.items), MISSING)
    for one, (start, stop) in enumerate(pairwise(np.searchsorted(person, np.arange(people)))):
        own[item[start:stop]] = np.arange(start, stop)
        later = stop + np.flatnonzero((own >= start)[item[stop:]])
        first, second = (numbers.take(places, axis=1) for places in (own[item[later]], later))
        sums.append(weighted_sums(one * people + person[later], first, second))
    return weighted_table(np.hstack(sums))
