"""Trying one ranker on texts whose labels it has not seen, with more and more labels to learn from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from emolabel_config.errors import EmoLabelError
from emolabel_models.evaluation.scoring import Scoring
from emolabel_models.rankers.base import Ranker
from emolabel_models.rankers.coverage import covering_lengths, fit_with_coverage
from emolabel_models.rankers.examples import Examples, Integers
from emolabel_models.rankers.ranking import best_first

_CURVE_SIZES = (10, 30, 100, 300, 1_000, 3_000, 10_000, 30_000)
# A point this near the last one would cost a fit and show nothing new.
_NEAR_THE_END = 0.75
# On this many texts a point is known to about a percent, and further splits are not worth their time.
_ENOUGH_FOR_THE_CURVE = 5_000


class Split(NamedTuple):
    training: Examples
    """Labelled, in random order."""
    test: Examples
    corpus: Examples
    """Texts without their labels, the test's among them: a ranker in use also sees what it ranks."""


@dataclass(frozen=True)
class Trial:
    """The results on the test texts of all splits together."""

    scoring: Scoring
    curve: dict[int, Scoring]
    """By the number of labels learned from. Empty for a ranker that learns nothing here."""
    covering_lengths: Integers | None
    unreadable: int
    pretrained: float
    """The share of the test texts whose labels the ranker knew before any fit."""


def run_trial(ranker: Ranker, splits: list[Split], coverage: float | None, advance: Callable[[], None]) -> Trial:
    """A ranker that is already fitted is used as it is. Any other is trained anew for each split."""
    is_saved = ranker.is_fitted
    fewest = min(len(split.training) for split in splits)
    sizes = [size for size in _CURVE_SIZES if size < _NEAR_THE_END * fewest] + ([] if ranker.needs_labels else [0])
    learns = ranker.learns_from_labels and not is_saved
    by_size: dict[int, list[Integers]] = {size: [] for size in sorted(sizes) if learns}
    orders, lengths = [], []
    fitted, unreadable, tested = ranker, 0, 0
    for training, test, corpus in splits:
        if not is_saved and (learns or coverage or fitted is ranker):
            fit = Ranker.fit_examples if coverage is None else fit_with_coverage
            fitted = fit(ranker.untrained(), training + corpus)
        scores = fitted.label_scores(test.texts)
        orders.append(best_first(scores))
        unreadable += int(np.sum(~fitted.readable(test.texts)))
        if coverage is not None:
            lengths.append(covering_lengths(fitted, scores, coverage))
        for size in list(by_size) if tested < _ENOUGH_FOR_THE_CURVE else ():
            try:
                smaller = fitted.untrained().fit_examples(training.select(slice(size)) + corpus)
                by_size[size].append(best_first(smaller.label_scores(test.texts)))
            except EmoLabelError:  # So few texts may hold nothing that this ranker can use.
                del by_size[size]
        tested += len(test)
        advance()
    gold = np.concatenate([split.test.targets for split in splits])
    scoring = Scoring(ranker.scheme.names, np.vstack(orders), gold)
    points = {size: np.vstack(parts) for size, parts in by_size.items()}
    curve = {size: Scoring(ranker.scheme.names, found, gold[: len(found)]) for size, found in points.items()}
    return Trial(
        scoring,
        curve | {fewest: scoring} if learns else {},
        np.concatenate(lengths) if lengths else None,
        unreadable,
        float(fitted.pretrained_on([text for split in splits for text in split.test.texts]).mean()),
    )
