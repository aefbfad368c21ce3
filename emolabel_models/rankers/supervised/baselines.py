"""Sentimentator's two baselines, both on lower-cased bags of words."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from emolabel_models.rankers.examples import Examples, Floats
from emolabel_models.rankers.supervised.base import SupervisedRanker

_HIDDEN_UNITS = (100, 100)
# The perceptron makes as many passes, within the two bounds, as show it this many texts.
_TEXTS_TO_SEE, _FEWEST_PASSES, _MOST_PASSES = 20_000, 2, 100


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
