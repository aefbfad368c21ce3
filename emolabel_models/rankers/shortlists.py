"""From a ranker's scores to ordered labels and shortlists."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from emolabel_config.errors import EmoLabelError
from emolabel_config.question import Ranking
from emolabel_config.schemes import Scheme
from emolabel_models.phrases import option
from emolabel_models.rankers.base import Ranker
from emolabel_models.rankers.conformal import counted_labels, covering_lengths, labels_needed
from emolabel_models.rankers.examples import Examples, Floats, Integers, Mask, clean_texts


def best_first(scores: Floats) -> Integers:
    """For each row, the labels' places from best to worst. Ties keep the scheme's order.

    Args:
        scores: A row for each text and a column for each label.
    """
    return np.argsort(-scores, axis=1, kind="stable")


def best_among(merits: Floats, counted: Mask) -> Integers:
    """`best_first`, where the labels that are not counted come last.

    Args:
        merits: A row for each text and a column for each label.
        counted: Which labels compete.
    """
    return best_first(np.where(counted, merits, -np.inf))


def check_length(top: int | None, coverage: float | None) -> None:
    """Refuse an impossible shortlist length before any work is done.

    Args:
        top: A fixed length, or None.
        coverage: A share between 0 and 1, or None.
    """
    if top is not None and coverage is not None:
        raise EmoLabelError(f"Ask for a fixed length with {option('top')} or for {option('coverage')}, not both.")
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


def shortlist_lengths(
    ranker: Ranker, readable: Mask, scores: Floats, top: int | None, coverage: float | None
) -> Integers:
    """How many labels each text's shortlist has. It is 0 for a text that the ranker cannot read.

    Args:
        ranker: A fitted ranker.
        readable: Which of some texts it can read.
        scores: The ranker's `label_scores` for them.
        top: As for `rank_texts`.
        coverage: Likewise.
    """
    if coverage is None:
        lengths = np.full(len(scores), min(fixed_length(ranker.scheme, top), counted_labels(ranker).sum()))
    else:
        lengths = covering_lengths(ranker, scores, coverage)
    return np.where(readable, lengths, 0)


def rank_texts(
    ranker: Ranker, texts: Iterable[object], top: int | None = None, coverage: float | None = None
) -> list[Ranking | None]:
    """A ranking for each text, or None for an empty one. A text that the ranker cannot read has no shortlist.

    Args:
        ranker: A fitted ranker, or one that needs no labels.
        texts: A list or a column.
        top: The shortlist's length. By default, half the scheme's emotions. A neutral label is outside this count,
            except in the papers' rankers.
        coverage: In place of `top`, list as many labels as it takes to hold the right one this often.
    """
    check_length(top, coverage)
    cleaned = clean_texts(texts)
    distinct = list(dict.fromkeys(text for text in cleaned if text))
    names = ranker.scheme.names
    readable = ranker.readable(distinct)  # Before the scores, since a download may end meanwhile.
    scores = ranker.label_scores(distinct)
    lengths = shortlist_lengths(ranker, readable, scores, top, coverage)
    orders = best_first(ranker.merits(scores))
    uncounted = None if ranker.counts_neutral else ranker.scheme.neutral
    ordered_scores = np.take_along_axis(scores, orders, axis=1)
    rankings = {
        text: Ranking(tuple(names[place] for place in order), tuple(row), length, uncounted)
        for text, order, row, length in zip(
            distinct, orders.tolist(), ordered_scores.tolist(), lengths.tolist(), strict=True
        )
    }
    return [rankings.get(text) for text in cleaned]


@dataclass(frozen=True)
class Misses:
    """Emotion misses. Each array has an entry for each example whose label is an emotion."""

    missed: Mask
    weights: Floats
    """They sum to 1, and give each emotion that occurs an equal part."""

    @classmethod
    def of(cls, missed: Mask, emotions: Integers, weights: Floats) -> Misses:
        """Weigh the examples that were `missed` so that each of their `emotions` counts the same."""
        return cls(missed, weights / np.bincount(emotions, weights)[emotions] / len(np.unique(emotions)))

    @property
    def share(self) -> float:
        """The share of an emotion's texts that miss it, averaged over the emotions. NaN where no text has one."""
        return float(self.weights @ self.missed) if len(self.missed) else np.nan


def emotion_misses(ranker: Ranker, examples: Examples, length: int, scheme: Scheme | None = None) -> Misses:
    """How often a text's emotion is not among the first `length`. Neutral is left out of the ranking and the texts.

    Args:
        ranker: One of any kind. For the same examples, the results of two rankers line up.
        examples: Texts that it has not learned from.
        length: The shortlist's length.
        scheme: What the examples were collected with, if its order may not be the ranker's.
    """
    scheme = scheme or ranker.scheme
    is_emotion = np.isin(scheme.names, scheme.emotions)
    tested = examples.labelled()
    tested = tested.select(is_emotion[tested.targets])
    merits = ranker.merits(ranker.label_scores(tested.texts))
    orders = best_among(merits[:, [ranker.scheme.names.index(name) for name in scheme.names]], is_emotion)
    places = orders.argsort(axis=1)
    # An emotion counts in full, however many others its text has.
    counts = [sum(level > 0 for level in (answer or {}).values()) for answer in tested.answers]
    return Misses.of(places[np.arange(len(tested)), tested.targets] >= length, tested.targets, tested.weights * counts)
