"""Several emotions to a text, each with its own probability or expected intensity.

Any ranker can be the base. Its scores say how a text's emotion is shared among the labels. On `default` and `large`,
labelled texts teach a regression that corrects each emotion. Any other base learns from them as it does for one label.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from itertools import batched, compress
from typing import Self

import numpy as np

from emolabel_config.errors import EmoLabelError
from emolabel_config.kinds import DEFAULT_LEVELS, Kind
from emolabel_config.schemes import Label, Scheme
from emolabel_models.encoders.heads import softmax
from emolabel_models.phrases import option
from emolabel_models.rankers.base import Ranker
from emolabel_models.rankers.default.adaptation import favour_chosen
from emolabel_models.rankers.default.ranker import DefaultRanker, Reading
from emolabel_models.rankers.examples import UNLABELLED, Examples, Floats, Mask
from emolabel_models.rankers.kernel_regression import KernelRegression, fit_regression, sigmoid

# From here a probability, or a share of the votes, counts as a tick.
PRESENT = 0.5
# Before any label: the sum over the emotions in a text that has any, where the highest level is 1.
USUAL_TOTAL = {"several": 1.6, "intensities": 0.75}
# Emotions that can occur together compete less than those of which one must be picked.
SHARPNESS = 0.45
# For a place on the shortlist, a score is divided by this power of the emotion's mean score.
RARITY = 0.9
_TEXTS_AT_ONCE = 1_000
_NEUTRAL = Label("neutral", "", "neutral")


@dataclass(eq=False)
class MultilabelRanker(Ranker):
    """Its `label_scores` are each label's own probability, or each emotion's expected level with 0 for neutral.

    Args:
        scheme: The labels. "No emotion" is an answer whether or not one of them says it.
        base: A ranker of one label. What it learns is kept among this one's attributes, and so is saved with them.
        answer: "several" or "intensities".
        highest: The highest level, which is 1 for several.
        quick: Whether to give up a little accuracy for speed, in a ranker that will not be saved.
    """

    base: Ranker = field(kw_only=True)
    answer: Kind = "several"
    highest: int = 1
    quick: bool = False

    def __post_init__(self) -> None:
        vars(self).update({each: getattr(self.base, each) for each in ("name", "needs_labels", "reads_context")})
        self._regression: KernelRegression | None = None

    @classmethod
    def around(cls, base: Ranker) -> Self:
        """The ranker whose scheme and saved attributes were all given to its `base`."""
        learned = base.learned()
        ranker = cls(base.scheme, base=base, answer=learned["answer_"], highest=learned["highest_"])
        vars(ranker).update(learned)
        labels = list(emotions_only(base.scheme).labels)
        if ranker.neutral_place_ is not None:
            labels.insert(ranker.neutral_place_, _NEUTRAL)
        base.scheme = replace(base.scheme, labels=tuple(labels))
        if "regression_offsets_" in learned:
            ranker._regression = KernelRegression(
                *(learned[f"regression_{each.name}_"] for each in fields(KernelRegression))
            )
        return ranker

    def fit_examples(self, examples: Examples) -> Self:
        says_none = examples.is_answered & (examples.targets == UNLABELLED)
        scheme = with_neutral(self.scheme)
        targets = np.where(says_none, scheme.names.index(str(scheme.neutral)), examples.targets)
        examples = replace(examples, targets=targets)
        given = Examples.collect(scheme, examples.texts) if isinstance(self.base, DefaultRanker) else examples
        self.base = replace(self.base, scheme=scheme).fit_examples(given)
        return super().fit_examples(examples)

    def _own_words(self, texts: list[str]) -> list[str]:
        return self.base._own_words(texts)

    def adopt_base(self) -> Self:
        """Stand on the base as it is now, with nothing learned on top."""
        base, self._regression = self.base, None
        vars(self).update(base.learned())
        self.answer_, self.highest_, self.total_ = self.answer, self.highest, USUAL_TOTAL[self.answer]
        self.neutral_place_ = base.scheme.names.index(base.scheme.neutral) if base.scheme.neutral else None
        bias = base.merit_bias_ if isinstance(base, DefaultRanker) else np.zeros(len(base.scheme.names))
        # By the base's labels: what a score is multiplied by when it competes for the shortlist.
        self.lifts_: Floats = np.exp(SHARPNESS * bias)
        self.held_out_scores_ = np.empty(0)
        return self

    def _learn(self, examples: Examples) -> None:
        self.adopt_base()
        base, labelled = self.base, examples.labelled()
        if not len(labelled):
            return
        levels = labelled.levels(base.scheme)
        shares = np.nan_to_num(levels >= PRESENT if self.answer == "several" else levels / self.highest).clip(0, 1.0)
        totals = shares[:, self._is_emotion()].sum(axis=1)
        if not isinstance(base, DefaultRanker):
            self.total_ = float((labelled.weights @ totals + self.total_) / (labelled.weights @ (totals > 0) + 1))
            return
        shares[:, ~self._is_emotion()] = (totals == 0)[:, None]
        self._regress(base, labelled, shares, labelled.weights[:, None] * ~np.isnan(levels))
        if self._regression:
            sample = examples.distinct_texts()[: base.adaptation_texts]
            self.lifts_ = (self._shares(base, sample)[base.readable(sample)].sum(axis=0) + 1e-9) ** -RARITY

    def _regress(self, base: DefaultRanker, labelled: Examples, shares: Floats, weights: Floats) -> None:
        _, first, text = np.unique(labelled.digests(), return_index=True, return_inverse=True)
        sums = np.zeros((2, len(first), shares.shape[1]))
        np.add.at(sums, (slice(None), text), np.stack([weights * shares, weights]))
        texts = labelled.select(first).texts
        reading = base.read(texts)
        if not reading.is_read.any():
            return
        texts = list(compress(texts, reading.is_read))
        (levels, counts), reading = sums[:, reading.is_read], reading.select(reading.is_read)
        start, means = self._start(base, reading), levels / counts.clip(min=1e-12)
        self._regression = fit_regression(texts, reading.vectors, start, means, counts, self.quick)
        vars(self).update(
            {f"regression_{each.name}_": getattr(self._regression, each.name) for each in fields(KernelRegression)}
        )

    def _scores(self, texts: list[str]) -> Floats:
        base = self.base
        if isinstance(base, DefaultRanker):
            parts = batched(texts, _TEXTS_AT_ONCE, strict=False)
            shares = np.vstack([self._shares(base, list(part)) for part in parts])
        else:
            shares = self._spread(base._scores(texts))
        return self.highest * self._in_own_order(shares * (self._is_emotion() | (self.answer == "several")))

    def _shares(self, base: DefaultRanker, texts: list[str]) -> Floats:
        reading = base.read(texts)
        added = self._regression.logits(texts, reading.vectors) if self._regression else 0
        return sigmoid(self._start(base, reading) + added)

    def _start(self, base: DefaultRanker, reading: Reading) -> Floats:
        shares = self._spread(softmax(SHARPNESS * base._logits(reading).astype(float))).clip(1e-9, 1 - 1e-9)
        return np.asarray(np.log(shares / (1 - shares)))

    def _spread(self, probabilities: Floats) -> Floats:
        """Share out a text's usual total of emotion, so that none passes the highest level."""
        return np.where(self._is_emotion(), np.tanh(self.total_ * probabilities), probabilities)

    def _is_emotion(self) -> Mask:
        return np.array([place != self.neutral_place_ for place in range(len(self.base.scheme.names))])

    def _in_own_order(self, columns: Floats) -> Floats:
        """From the base's labels to this scheme's, which may differ in having a neutral one, and in where."""
        is_emotion = self._is_emotion()
        own, emotions = (
            np.zeros((len(columns), len(self.scheme.names))),
            np.isin(self.scheme.names, self.scheme.emotions),
        )
        own[:, emotions], own[:, ~emotions] = columns[:, is_emotion], columns[:, ~is_emotion].sum(axis=1, keepdims=True)
        return own

    def merits(self, scores: Floats) -> Floats:
        """A rare emotion has the same chance of the shortlist as a common one, but a likely one is never left off."""
        lifts = scores * self._in_own_order(self.ensure_fitted().lifts_[None])
        lifts += (scores >= PRESENT * self.highest) * lifts.max(axis=1, keepdims=True)
        emotions = np.isin(self.scheme.names, self.scheme.emotions)
        return favour_chosen(scores, lifts, emotions, self.scheme.shortlist_size)

    def readable(self, texts: list[str]) -> Mask:
        return self.ensure_fitted().base.readable(texts)

    def prepare(self, texts: Iterable[object]) -> None:
        self.ensure_fitted().base.prepare(texts)

    def pretrained_on(self, texts: list[str]) -> Mask:
        return self.ensure_fitted().base.pretrained_on(texts)

    @property
    def adapts_to_texts(self) -> bool:
        return self.base.adapts_to_texts

    @property
    def is_outdated(self) -> bool:
        return self.ensure_fitted().base.is_outdated


def for_answer(ranker: Ranker, answer: Kind, levels: tuple[int, ...] = ()) -> Ranker:
    """A ranker for this kind of answer. One that was trained on single labels serves every kind.

    Args:
        ranker: A new one, or one that was loaded.
        answer: The kind of answer.
        levels: The levels of intensities, if they were given.
    """
    check_predictable(answer)
    highest = highest_level(answer, levels)
    if isinstance(ranker, MultilabelRanker):
        if ranker.answer != answer:
            raise EmoLabelError(
                f"This model was trained for the answer {ranker.answer}, not {answer}. "
                f"Train another with {option('answer', answer)}."
            )
        if levels and ranker.highest != highest:
            raise EmoLabelError(
                f"This model was trained on levels up to {ranker.highest}, not {highest}. "
                f"Train one for these {option('levels')}."
            )
        return ranker
    if answer == "one":
        return ranker
    wrapped = MultilabelRanker(ranker.scheme, base=ranker, answer=answer, highest=highest)
    return wrapped.adopt_base() if ranker.is_fitted else wrapped


def check_predictable(answer: Kind) -> None:
    """Refuse the kind of `answer` that no ranker predicts."""
    if answer == "ratings":
        raise EmoLabelError("Ratings have no prediction. Choose the answer one, several or intensities.")


def highest_level(answer: Kind, levels: tuple[int, ...]) -> int:
    """The last of the `levels`, which may be empty, for this kind of `answer`."""
    return 1 if answer != "intensities" else levels[-1] if levels else DEFAULT_LEVELS[-1].value


def base_of(ranker: Ranker) -> Ranker:
    """The `ranker` itself, or the one that it stands on."""
    return ranker.base if isinstance(ranker, MultilabelRanker) else ranker


def with_neutral(scheme: Scheme) -> Scheme:
    """The `scheme`, with a neutral label at its end if it has none."""
    return scheme if scheme.neutral else replace(scheme, labels=(*scheme.labels, _NEUTRAL))


def emotions_only(scheme: Scheme) -> Scheme:
    """The `scheme` without its neutral label."""
    return replace(scheme, labels=tuple(label for label in scheme.labels if label.name != scheme.neutral))
