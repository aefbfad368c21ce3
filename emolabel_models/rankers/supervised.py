"""Rankers that learn from labels alone: what they share, Sentimentator's two baselines, and label frequencies."""

import warnings
from abc import abstractmethod
from collections import Counter
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import softmax

from emolabel_config.errors import EmoLabelError
from emolabel_models.lexicons.words import count_words, places_of, words_of
from emolabel_models.rankers.base import Ranker
from emolabel_models.rankers.examples import Examples, Floats

_HIDDEN_UNITS = (100, 100)
# The perceptron makes as many passes, within the two bounds, as show it this many texts.
_TEXTS_TO_SEE, _FEWEST_PASSES, _MOST_PASSES = 20_000, 2, 100


@dataclass(eq=False)
class SupervisedRanker(Ranker):
    """Features of a text, then a score for each label that has examples. Labels with none come last.

    The features are counts of lower-cased words unless a subclass has others.
    """

    needs_labels = True
    counts_neutral = True
    max_words: ClassVar[int | None] = None

    @abstractmethod
    def _learn_classifier(self, features: csr_matrix, examples: Examples) -> None:
        """Learn to tell two or more labels apart."""

    @abstractmethod
    def _logits(self, features: csr_matrix) -> Floats:
        """A column for each label in `present_`."""

    def _learn_features(self, texts: list[str]) -> None:
        counts = Counter(word for text in texts for word in words_of(text))
        self.vocabulary_ = places_of(word for word, _ in counts.most_common(self.max_words))

    def _features(self, texts: list[str]) -> csr_matrix:
        return count_words([words_of(text) for text in texts], self.vocabulary_)

    def _learn(self, examples: Examples) -> None:
        labelled = examples.labelled()
        self.present_ = np.unique(labelled.targets)
        if len(self.present_) == 1:
            return
        self._learn_features(labelled.texts)
        features = self._features(labelled.texts)
        if not features.shape[1]:
            raise EmoLabelError(
                f"The labelled texts have no words that {self.name} can use. Label more, or use default."
            )
        self._learn_classifier(features, labelled)

    def _scores(self, texts: list[str]) -> Floats:
        scores = np.zeros((len(texts), len(self.scheme.names)))
        alone = len(self.present_) == 1
        scores[:, self.present_] = 1 if alone else softmax(self._logits(self._features(texts)), axis=1)
        return scores


@dataclass(eq=False)
class NaiveBayesRanker(SupervisedRanker):
    """Multinomial naive Bayes with add-one smoothing."""

    name = "naive-bayes"

    def _learn_classifier(self, features: csr_matrix, examples: Examples) -> None:
        from sklearn.naive_bayes import MultinomialNB

        model = MultinomialNB().fit(features, examples.targets, examples.weights)
        self.weights_: Floats = np.ascontiguousarray(model.feature_log_prob_.T)
        self.biases_: Floats = model.class_log_prior_

    def _logits(self, features: csr_matrix) -> Floats:
        logits: Floats = features @ self.weights_ + self.biases_
        return logits


@dataclass(eq=False)
class PerceptronRanker(SupervisedRanker):
    """Three layers, the two hidden ones with ReLU, trained by Adam."""

    name = "mlp"
    max_words = 10_000

    def _learn_classifier(self, features: csr_matrix, examples: Examples) -> None:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        passes = int(np.clip(_TEXTS_TO_SEE / len(examples), _FEWEST_PASSES, _MOST_PASSES))
        model = MLPClassifier(_HIDDEN_UNITS, max_iter=passes, random_state=0)
        # Stopping before convergence is what keeps it from learning the texts by heart.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(features.astype(np.float32), examples.targets, sample_weight=examples.weights)
        self.first_weights_, self.second_weights_, self.last_weights_ = model.coefs_
        self.first_biases_, self.second_biases_, self.last_biases_ = model.intercepts_

    def _logits(self, features: csr_matrix) -> Floats:
        first = np.maximum(0, features.astype(np.float32) @ self.first_weights_ + self.first_biases_)
        second = np.maximum(0, np.vecmat(first, self.second_weights_) + self.second_biases_)
        logits: Floats = (np.vecmat(second, self.last_weights_) + self.last_biases_).astype(float)
        # For two labels scikit-learn has a single output: the second label's log-odds.
        return np.pad(logits, ((0, 0), (1, 0))) if logits.shape[1] == 1 else logits


@dataclass(eq=False)
class FrequencyRanker(Ranker):
    """Ignores the text, and so is the floor for any other ranker: the labels' frequencies, with add-one smoothing."""

    name = "frequencies"
    needs_labels = True

    def _learn(self, examples: Examples) -> None:
        labelled = examples.labelled()
        counts = 1 + np.bincount(labelled.targets, labelled.weights, len(self.scheme.names))
        self.shares_: Floats = counts / counts.sum()

    def _scores(self, texts: list[str]) -> Floats:
        return np.tile(self.shares_, (len(texts), 1))
