"""Pre-WE, the EmoLabel paper's unsupervised ranker, in its three spaces.

Emotions are ordered by the cosine between the text's words and each emotion's seed words. Polarity and subjectivity
then overrule that order.
"""

from abc import abstractmethod
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import Scheme
from emolabel_models.encoders import newest_bundle, word_vectors
from emolabel_models.lexicons.lexicon import LexiconFiles, words_by_label
from emolabel_models.lexicons.words import count_lexicon_words, count_words, lemmas_of, places_of, sentiments, words_of
from emolabel_models.rankers.base import Ranker
from emolabel_models.rankers.examples import Examples, Floats, Integers, Mask
from emolabel_models.rankers.word_vectors import OWN_TEXTS, load_vectors


@dataclass(eq=False)
class SimilarityRanker(Ranker):
    """The steps that all of the paper's spaces share. Scores only restate the order, as 1 / place."""

    learns_from_labels = False
    counts_neutral = True

    lexicon: LexiconFiles = ()

    @abstractmethod
    def _similarities(self, texts: list[str]) -> Floats:
        """For each text, its cosine with each label, up to a positive factor."""

    def _seeds(self) -> list[list[str]]:
        """Each label's seed words. A label that the lexicon lacks is also seeded by its own name."""
        seeds = words_by_label(self.scheme, self.lexicon, seeds_only=True)
        return [
            words if words and seeds.count(words) == 1 else words + words_of(name)
            for name, words in zip(self.scheme.names, seeds, strict=True)
        ]

    def _scores(self, texts: list[str]) -> Floats:
        similarities = self._similarities(texts)
        scores: Floats = 1 / (1 + reorder(self.scheme, similarities, sentiments(texts)).argsort(axis=1))
        normalised: Floats = scores / scores.sum(axis=1, keepdims=True)
        return normalised


@dataclass(eq=False)
class VsmRanker(SimilarityRanker):
    """The paper's baseline space, with a dimension for each seed word."""

    name = "pre-we-vsm"

    def _learn(self, examples: Examples) -> None:
        seeds = self._seeds()
        self.vocabulary_ = places_of(word for words in seeds for word in words)
        self.emotions_ = _unit_rows(count_words(seeds, self.vocabulary_).sign().toarray())

    def _similarities(self, texts: list[str]) -> Floats:
        similarities: Floats = count_lexicon_words(texts, self.vocabulary_).sign() @ self.emotions_.T
        return similarities


@dataclass(eq=False)
class PreWeRanker(SimilarityRanker):
    """An emotion's vector is the mean of its seed words' vectors, and a text's the mean of its lemmas'.

    Args:
        scheme: The labels to rank.
        lexicon: The files that list the seed words. By default, our own lexicon.
        vectors: A file, the name of one of gensim's sets, or "corpus" to train them on the texts given to `fit`.
            By default they come from the shipped encoder.
    """

    name = "pre-we"

    vectors: str | Path | None = None

    @property
    def adapts_to_texts(self) -> bool:
        return self.vectors == OWN_TEXTS

    @property
    def holds_texts(self) -> bool:
        return super().holds_texts or self.adapts_to_texts

    def _learn(self, examples: Examples) -> None:
        self.vocabulary_: dict[str, int] = {}
        if self.vectors:
            words, self.vectors_ = load_vectors(self.vectors, examples.distinct_texts())
            self.vocabulary_ = places_of(words)
        else:
            self.bundle_ = newest_bundle()
        self.emotions_ = self._mean_vectors(self._seeds())
        if self._placed().sum() < min(2, sum(label.polarity != "neutral" for label in self.scheme.labels)):
            raise EmoLabelError(
                f'The vectors "{self.vectors}" lack the lexicon\'s words. '
                "Use vectors of the lexicon's language, made from more text."
            )

    def _similarities(self, texts: list[str]) -> Floats:
        means = self._mean_vectors([lemmas_of(text) for text in texts])
        return np.where(self._placed(), self._cosines(means), -1)

    def _cosines(self, means: Floats) -> Floats:
        return np.asarray(np.matvec(_unit_rows(self.emotions_), _unit_rows(means)))

    def _placed(self) -> Mask:
        """Which labels are emotions with a vector. Neutral is placed by subjectivity alone."""
        is_emotion = [label.polarity != "neutral" for label in self.scheme.labels]
        return np.logical_and(is_emotion, self.emotions_.any(axis=1))

    def _mean_vectors(self, bags: list[list[str]]) -> Floats:
        vocabulary = self.vocabulary_ or places_of(sorted({word for bag in bags for word in bag}))
        vectors = self.vectors_ if self.vocabulary_ else word_vectors(list(vocabulary), self.bundle_)
        counts = count_words(bags, vocabulary).astype(np.float32)
        means: Floats = (counts @ vectors) / np.maximum(1, np.asarray(counts.sum(axis=1)))
        return means


@dataclass(eq=False)
class UltradenseRanker(PreWeRanker):
    """Pre-WE in the few dimensions where a rotation has gathered the affect (Rothe et al., 2016)."""

    name = "pre-we-ultradense"

    def _learn(self, examples: Examples) -> None:
        super()._learn(examples)
        self.rotation_ = ultradense_rotation(self.emotions_[self._placed()])

    def _cosines(self, means: Floats) -> Floats:
        # Without what they share, two emotions point opposite ways even in a single dimension.
        contrasts = self.emotions_ - self.emotions_[self._placed()].mean(axis=0)
        return np.asarray(
            np.matvec(_unit_rows(contrasts @ self.rotation_), _unit_rows(np.vecmat(means, self.rotation_)))
        )


def reorder(scheme: Scheme, similarities: Floats, sentiments: Floats) -> Integers:
    """For each text, the labels' places from first to last.

    Neutral goes first if the text is not subjective at all, and otherwise last. Positive labels go to the
    front when polarity is above 0 and to the back when it is below. A label that can be either, such as
    surprise, stays first if it was first in a subjective text.

    Args:
        scheme: The labels, with their polarities.
        similarities: For each text, its cosine with each label.
        sentiments: For each text, its polarity and its subjectivity.
    """
    kinds = np.array([label.polarity for label in scheme.labels])
    polarity, subjective = sentiments[:, :1], sentiments[:, 1:] != 0
    most_similar = np.where(kinds == "neutral", -np.inf, similarities).argmax(axis=1, keepdims=True)
    stays_first = (np.arange(len(kinds)) == most_similar) & (kinds == "either") & subjective
    tiers = np.select(
        [kinds == "neutral", stays_first, kinds == "positive"],
        [np.where(subjective, 3, -3), -2, -np.sign(polarity)],
    )
    return np.lexsort((-similarities, tiers))


def ultradense_rotation(emotions: Floats) -> Floats:
    """The leading columns of the rotation that pushes words of different emotions apart, and of one together.

    With squared distances and every emotion weighing the same, the spread within emotions cancels out of
    that objective. What is left is solved exactly by the principal axes of the emotions' mean vectors.

    Args:
        emotions: The mean vector of each emotion's seed words.
    """
    _, _, axes = np.linalg.svd(emotions - emotions.mean(axis=0), full_matrices=False)
    return axes[: max(1, len(emotions) - 1)].T


def _unit_rows(rows: Floats) -> Floats:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    scaled: Floats = rows / np.where(lengths > 0, lengths, 1)
    return scaled
