"""From a ranker's scores to ordered labels and shortlists."""

from collections.abc import Iterable

import numpy as np

from emolabel_config.errors import EmoLabelError
from emolabel_config.question import Ranking
from emolabel_config.schemes import Scheme
from emolabel_models.rankers.base import Ranker
from emolabel_models.rankers.conformal import covering_lengths, labels_needed
from emolabel_models.rankers.examples import Floats, Integers, clean_texts


def best_first(scores: Floats) -> Integers:
    """For each row, the labels' places from best to worst. Ties keep the scheme's order.

    Args:
        scores: A row for each text and a column for each label.
    """
    return np.argsort(-scores, axis=1, kind="stable")


def check_length(top: int | None, coverage: float | None) -> None:
    """Refuse an impossible shortlist length before any work is done.

    Args:
        top: A fixed length, or None.
        coverage: A share between 0 and 1, or None.
    """
    if top is not None and coverage is not None:
        raise EmoLabelError("Ask for a fixed length with --top or for --coverage, not both.")
    if top is not None and top < 1:
        raise EmoLabelError(f"A shortlist has at least 1 label, not {top}.")
    if coverage is not None:
        labels_needed(coverage)


def fixed_length(scheme: Scheme, top: int | None) -> int:
    """How many labels a shortlist has where no coverage is asked for.

    Args:
        scheme: The labels. No list is longer than they are.
        top: The length asked for, or None for the scheme's own.
    """
    return min(top or scheme.shortlist_size, len(scheme.names))


def rank_texts(
    ranker: Ranker, texts: Iterable[object], top: int | None = None, coverage: float | None = None
) -> list[Ranking | None]:
    """A ranking for each text, or None for an empty one. A text that the ranker cannot read has no shortlist.

    Args:
        ranker: A fitted ranker, or one that needs no labels.
        texts: A list or a column.
        top: The shortlist's length. By default, half the scheme's emotions.
        coverage: In place of `top`, list as many labels as it takes to hold the right one this often.
    """
    check_length(top, coverage)
    cleaned = clean_texts(texts)
    distinct = list(dict.fromkeys(text for text in cleaned if text))
    names = ranker.scheme.names
    scores = ranker.label_scores(distinct)
    lengths: Integers
    if coverage is None:
        lengths = np.full(len(distinct), fixed_length(ranker.scheme, top))
    else:
        lengths = covering_lengths(ranker, scores, coverage)
    if distinct:
        lengths = lengths * ranker.readable(distinct)
    orders = best_first(scores)
    ordered_scores = np.take_along_axis(scores, orders, axis=1)
    rankings = {
        text: Ranking(tuple(names[place] for place in order), tuple(row), length)
        for text, order, row, length in zip(
            distinct, orders.tolist(), ordered_scores.tolist(), lengths.tolist(), strict=True
        )
    }
    return [rankings.get(text) for text in cleaned]
