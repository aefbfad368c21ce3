"""The paper's supervised rankers: a multi-class SVM on one of three sets of features, and its grid search."""

import warnings
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix

from emolabel_config.errors import EmoLabelError
from emolabel_models.lexicons.lexicon import LexiconFiles, words_by_label
from emolabel_models.lexicons.words import count_lexicon_words, count_words, lemmas_of, places_of, sentiments
from emolabel_models.phrases import option
from emolabel_models.rankers.examples import Examples, Floats, Mask
from emolabel_models.rankers.supervised import SupervisedRanker

_BATCH = 1_000
_MOST_LABELS = 64  # There is a machine for each pair.
FOLDS = 10
# An RBF kernel's time and memory grow with the square of the texts.
MAX_RBF_TEXTS = 5_000
_SAMPLE_WITH_RBF, _SAMPLE_WITHOUT = 1_500, 10_000
_LINEAR = {"kernel": ["linear"], "C": [0.1, 1.0, 10.0]}
_RBF = {"kernel": ["rbf"], "C": [1.0, 10.0, 100.0], "gamma": [0.001, 0.01, 0.1]}


@dataclass(eq=False)
class SvmRanker(SupervisedRanker):
    """An SVM for each pair of labels. Scores are the softmax of their votes, not probabilities.

    Args:
        scheme: The labels to rank.
        kernel: "linear" or "rbf".
        C: The cost of a mistake in training.
        gamma: How narrow the RBF kernel is.
        tune: Choose those three by a search. `settings_` then has what it found.
    """

    kernel: str = "linear"
    C: float = 1.0
    gamma: float = 0.001
    tune: bool = False

    def untrained(self) -> Self:
        # One search is enough: repeating it for every fold would take five times as long.
        return replace(self, tune=False, **self.settings_) if hasattr(self, "settings_") else replace(self)

    def _learn_classifier(self, features: csr_matrix, examples: Examples) -> None:
        if len(self.present_) > _MOST_LABELS:
            raise EmoLabelError(f"The SVMs take at most {_MOST_LABELS} labels. Use default for more.")
        self.settings_: dict[str, Any] = {"kernel": self.kernel, "C": self.C, "gamma": self.gamma}
        if self.tune:
            self.settings_ |= _search_settings(self, examples)
        if self.settings_["kernel"] == "linear":
            fit_pair = partial(self._fit_linear, features, examples)
        elif self.settings_["kernel"] == "rbf" and len(examples) <= MAX_RBF_TEXTS:
            self.known_values_, self.known_columns_ = features.data, features.indices
            self.known_starts_ = features.indptr
            fit_pair = partial(self._fit_rbf, self._kernel(features), examples)
        else:
            raise EmoLabelError(f"The kernel must be linear, or rbf for up to {MAX_RBF_TEXTS:,} texts.")
        pairs = combinations(self.present_, 2)
        weights, biases = zip(*(fit_pair(np.isin(examples.targets, pair)) for pair in pairs), strict=True)
        self.weights_: Floats = np.column_stack(weights)
        self.biases_: Floats = np.array(biases)

    def _fit_linear(self, features: csr_matrix, examples: Examples, rows: Mask) -> tuple[Floats, float]:
        """liblinear solves the same problem as scikit-learn's SVC, in time that grows only with the texts."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.svm import LinearSVC

        machine = LinearSVC(C=self.settings_["C"], loss="hinge", random_state=0)
        # The cap on iterations bounds the time of a large C. The order of labels has settled by then.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            machine.fit(features[rows], examples.targets[rows], examples.weights[rows])
        return machine.coef_[0].astype(np.float32), machine.intercept_[0]

    def _fit_rbf(self, kernel: Floats, examples: Examples, rows: Mask) -> tuple[Floats, float]:
        from sklearn.svm import SVC

        machine = SVC(C=self.settings_["C"], kernel="precomputed")
        machine.fit(kernel[np.ix_(rows, rows)], examples.targets[rows], examples.weights[rows])
        weights = np.zeros(len(examples))
        weights[np.flatnonzero(rows)[machine.support_]] = machine.dual_coef_[0]
        return weights, machine.intercept_[0]

    def _kernel(self, features: csr_matrix) -> Floats:
        """How near each text is to each training text."""
        from sklearn.metrics.pairwise import rbf_kernel

        shape = (len(self.known_starts_) - 1, features.shape[1])
        known = csr_matrix((self.known_values_, self.known_columns_, self.known_starts_), shape)
        kernel: Floats = rbf_kernel(features, known, gamma=self.settings_["gamma"])
        return kernel

    def _logits(self, features: csr_matrix) -> Floats:
        starts = range(0, features.shape[0], _BATCH)
        return np.vstack([self._votes(features[start : start + _BATCH]) for start in starts])

    def _votes(self, features: csr_matrix) -> Floats:
        """As in SVC: the pairs that each label wins, with its summed margins squeezed in to break ties."""
        if self.settings_["kernel"] == "linear":
            margins = features.astype(np.float32) @ self.weights_ + self.biases_
        else:
            margins = np.vecmat(self._kernel(features), self.weights_) + self.biases_
        first, second = (np.eye(len(self.present_))[side] for side in np.triu_indices(len(self.present_), 1))
        summed = np.vecmat(margins, second - first)
        votes: Floats = (margins <= 0) @ first + (margins > 0) @ second + summed / (3 * (abs(summed) + 1))
        return votes


@dataclass(eq=False)
class UnigramRanker(SvmRanker):
    """Pre-ML: the features are the words of the corpus. It was the paper's best."""

    name = "pre-ml"


@dataclass(eq=False)
class EmoLexiconRanker(SvmRanker):
    """The features are the lexicon's words that occur in the corpus."""

    name = "emo-lexicon"

    lexicon: LexiconFiles = ()

    def _learn_features(self, texts: list[str]) -> None:
        listed = {word for words in words_by_label(self.scheme, self.lexicon) for word in words}
        self.vocabulary_ = places_of(word for text in texts for word in lemmas_of(text, listed) if word in listed)

    def _features(self, texts: list[str]) -> csr_matrix:
        return count_lexicon_words(texts, self.vocabulary_)


@dataclass(eq=False)
class CountWordEmoRanker(SvmRanker):
    """The features are the number of lexicon words for each emotion, the polarity and the subjectivity."""

    name = "count-word-emo"

    lexicon: LexiconFiles = ()

    def _learn_features(self, texts: list[str]) -> None:
        by_emotion = [words for words in words_by_label(self.scheme, self.lexicon) if words]
        self.vocabulary_ = places_of(word for words in by_emotion for word in words)
        self.emotions_of_words_: Floats = count_words(by_emotion, self.vocabulary_).T.toarray()

    def _features(self, texts: list[str]) -> csr_matrix:
        hits = count_lexicon_words(texts, self.vocabulary_) @ self.emotions_of_words_
        return csr_matrix(np.hstack([hits, sentiments(texts)]))


def _search_settings(ranker: SvmRanker, examples: Examples) -> dict[str, Any]:
    """The settings with the best macro-F1. Large sets are searched on a sample."""
    from sklearn.model_selection import GridSearchCV, PredefinedSplit

    grid, size = ([_LINEAR, _RBF], _SAMPLE_WITH_RBF) if len(examples) <= MAX_RBF_TEXTS else ([_LINEAR], _SAMPLE_WITHOUT)
    sample = examples.shuffled().select(slice(size))
    if len(set(sample.texts)) < FOLDS:
        raise EmoLabelError(f"A {FOLDS}-fold search takes at least {FOLDS} labelled texts. Leave out {option('tune')}.")
    search = GridSearchCV(
        replace(ranker).set_params(tune=False),
        grid,
        scoring="f1_macro",
        cv=PredefinedSplit(sample.folds(FOLDS)),
        refit=False,
        error_score="raise",
    )
    labels = np.array(ranker.scheme.names)[sample.targets]
    search.fit(sample.texts, labels, sample_weight=sample.weights)
    settings: dict[str, Any] = search.best_params_
    return settings
