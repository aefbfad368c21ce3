"""What every ranker is: a scikit-learn classifier over a list of strings."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import DEFAULT_SCHEME, Scheme, get_scheme
from emolabel_models.rankers.examples import Examples, Floats, Mask, clean_texts
from emolabel_models.rankers.own_words import own_words


@dataclass(eq=False)
class Ranker(ABC):
    """Orders a scheme's labels for a text.

    It follows scikit-learn's estimator protocol without inheriting from `BaseEstimator`, whose
    import takes longer than starting the whole backend.

    A subclass is a dataclass whose fields are its options. It keeps what it learns in attributes
    that end in an underscore, each a NumPy array or a JSON value: that is what gets saved.
    """

    name: ClassVar[str]
    needs_labels: ClassVar[bool] = False
    learns_from_labels: ClassVar[bool] = True
    # The papers' rule: a neutral label competes for a place on the shortlist.
    counts_neutral: ClassVar[bool] = False
    reads_context: ClassVar[bool] = False

    scheme: Scheme = field(default_factory=lambda: get_scheme(DEFAULT_SCHEME), repr=False)

    @abstractmethod
    def _learn(self, examples: Examples) -> None:
        """Set the learned attributes. There may be no texts at all unless `needs_labels`."""

    @abstractmethod
    def _scores(self, texts: list[str]) -> Floats:
        """For each of one or more texts, a row that sums to 1, in the scheme's order."""

    def readable(self, texts: list[str]) -> Mask:
        """Which `texts` the ranker can judge. The others are shown with the full list of labels."""
        return np.ones(len(texts), dtype=np.bool_)

    def merits(self, scores: Floats) -> Floats:
        """Each label's claim to a place on the shortlist, from the `scores` that `label_scores` gave."""
        return scores

    def prepare(self, texts: Iterable[object]) -> None:  # noqa: B027
        """Do ahead of time, while waiting for more texts, any work on `texts` that needs no fit."""

    def pretrained_on(self, texts: list[str]) -> Mask:
        """Which `texts` it knew the labels of before any fit."""
        return np.zeros(len(texts), dtype=np.bool_)

    def fit(
        self,
        texts: Iterable[object],
        labels: Iterable[object] | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Learn from scratch.

        Args:
            texts: A list or a column.
            labels: For each text a label, several as in "fear|joy", or None to show only what the corpus is like.
            sample_weight: How much each text counts. By default, 1.
        """
        return self.fit_examples(Examples.collect(self.scheme, texts, labels, sample_weight))

    def fit_examples(self, examples: Examples) -> Self:
        """`fit`, for examples that are already checked."""
        labelled = examples.labelled()
        if self.needs_labels and not len(labelled):
            raise EmoLabelError(
                f"The {self.name} ranker needs labelled texts and has none. Train it on a file "
                "with text and label columns, or use default or pre-we, which need no labels."
            )
        for attribute in self.learned():
            delattr(self, attribute)
        self._learn(replace(examples, texts=self._own_words(examples.texts)))
        self.label_count_ = len(labelled)
        # Lets an evaluation leave out the texts that a saved model has learned from.
        self.seen_digests_ = np.unique(labelled.digests())
        # The score of the right label on texts that were left out of a fit; see conformal.py.
        self.held_out_scores_: Floats = np.empty(0)
        return self

    def _own_words(self, texts: list[str]) -> list[str]:
        return [own_words(text, self.reads_context) for text in texts]

    def untrained(self) -> Self:
        """A new ranker like this one, for a fit on part of the same examples."""
        return replace(self)

    def learned(self) -> dict[str, Any]:
        """Everything that `fit` has set."""
        return {
            attribute: value
            for attribute, value in vars(self).items()
            if attribute.endswith("_") and not attribute.startswith("_")
        }

    @property
    def is_fitted(self) -> bool:
        return hasattr(self, "held_out_scores_")

    @property
    def adapts_to_texts(self) -> bool:
        """Whether unlabelled texts change what it learns."""
        return False

    @property
    def is_outdated(self) -> bool:
        """Whether it was fitted without texts that can be read now, so that a new fit would be better."""
        return False

    @property
    def holds_texts(self) -> bool:
        """Whether it keeps words or digests of the texts that it was fitted on."""
        return self.ensure_fitted().label_count_ > 0

    def ensure_fitted(self) -> Self:
        """Let a ranker that needs no labels be used without a call to `fit`."""
        return self if self.is_fitted else self.fit([])

    def label_scores(self, texts: Iterable[object]) -> Floats:
        """A row for each of the `texts` that sums to 1, with a column for each label in the scheme's order."""
        self.ensure_fitted()
        cleaned = self._own_words(clean_texts(texts))
        return self._scores(cleaned) if cleaned else np.empty((0, len(self.scheme.names)))

    @property
    def classes_(self) -> NDArray[np.str_]:
        """The labels in alphabetical order, which scikit-learn's metrics take for granted."""
        return np.sort(self.scheme.names)

    def predict_proba(self, texts: Iterable[object]) -> Floats:
        """`label_scores` with its columns in the order of `classes_`."""
        scores = self.label_scores(texts)[:, np.argsort(self.scheme.names)].astype(float)
        # scikit-learn checks the sum more strictly than single precision can meet.
        probabilities: Floats = scores / scores.sum(axis=1, keepdims=True)
        return probabilities

    def predict(self, texts: Iterable[object]) -> NDArray[np.str_]:
        """The first label for each of the `texts`."""
        first: NDArray[np.intp] = self.label_scores(texts).argmax(axis=1)
        return np.take(self.scheme.names, np.asarray(first, np.intp))

    def score(self, texts: Iterable[object], labels: Iterable[object]) -> float:
        """The share of `texts` whose first label is the one in `labels`."""
        examples = Examples.collect(self.scheme, texts, labels).labelled()
        return float(np.mean(self.label_scores(examples.texts).argmax(axis=1) == examples.targets))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The scheme and the options."""
        return {option.name: getattr(self, option.name) for option in fields(self)}

    def set_params(self, **params: object) -> Self:
        """Change options. They take effect at the next `fit`."""
        for option, value in params.items():
            if option not in self.get_params():
                raise EmoLabelError(f"The {self.name} ranker has no {option} option.")
            setattr(self, option, value)
        return self

    def offer(self, **options: object) -> Self:
        """Set those of the options that are given and that this ranker has."""
        own = self.get_params()
        return self.set_params(**{option: value for option, value in options.items() if value and option in own})

    def __sklearn_is_fitted__(self) -> bool:
        return self.is_fitted

    def __sklearn_tags__(self) -> object:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=self.needs_labels),
            classifier_tags=ClassifierTags(),
            input_tags=InputTags(one_d_array=True, two_d_array=False, string=True),
            requires_fit=self.needs_labels,
        )
