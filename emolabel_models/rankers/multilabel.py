"""Several emotions to a text, each with its own probability or expected intensity.

Any ranker can be the base. Its scores say how a text's emotion is shared among the labels, and labelled texts say how
much emotion there is to share.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from emolabel_config.errors import EmoLabelError
from emolabel_config.kinds import DEFAULT_LEVELS, Kind
from emolabel_config.schemes import Label, Scheme
from emolabel_models.rankers.base import Ranker
from emolabel_models.rankers.examples import UNLABELLED, Examples, Floats, Mask

# Where emotions are only ticked, a share of the votes or a level counts as a tick from here.
PRESENT = 0.5
# Before any label: the sum over the emotions in a text that has any, where the highest level is 1.
USUAL_TOTAL = {"several": 1.4, "intensities": 0.65}


@dataclass(eq=False)
class MultilabelRanker(Ranker):
    """Its `label_scores` are each label's own probability, or each emotion's expected level with 0 for neutral.

    Args:
        scheme: The labels.
        base: A ranker of one label. What it learns is kept among this one's attributes, and so is saved with them.
        answer: "several" or "intensities".
        highest: The highest level, which is 1 for several.
    """

    base: Ranker = field(kw_only=True)
    answer: Kind = "several"
    highest: int = 1

    def __post_init__(self) -> None:
        vars(self).update({each: getattr(self.base, each) for each in ("name", "needs_labels", "reads_context")})

    @classmethod
    def around(cls, base: Ranker) -> Self:
        """The ranker whose saved attributes were all given to its `base`."""
        learned = base.learned()
        ranker = cls(base.scheme, base=base, answer=learned["answer_"], highest=learned["highest_"])
        vars(ranker).update(learned)
        if not learned["base_was_trained_"]:
            base.scheme = with_neutral(base.scheme)
        return ranker

    def _learn(self, examples: Examples) -> None:
        scheme = with_neutral(self.scheme)
        targets = np.where(
            examples.is_answered & (examples.targets == UNLABELLED), len(self.scheme.names), examples.targets
        )
        self.base = replace(self.base, scheme=scheme).fit_examples(replace(examples, targets=targets))
        self.adopt_base(was_trained=False)

    def adopt_base(self, *, was_trained: bool) -> Self:
        """Stand on the base as it is now."""
        vars(self).update(self.base.learned())
        self.answer_, self.highest_, self.base_was_trained_ = self.answer, self.highest, was_trained
        self.held_out_scores_ = np.empty(0)
        return self

    def _scores(self, texts: list[str]) -> Floats:
        shares = self.base.label_scores(texts)[:, : len(self.scheme.names)]
        scores = self.highest * np.minimum(USUAL_TOTAL[self.answer] * shares, 1)
        return np.where(np.isin(self.scheme.names, self.scheme.emotions), scores, shares * (self.answer == "several"))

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
                f"Train another with --answer {answer}."
            )
        if levels and ranker.highest != highest:
            raise EmoLabelError(
                f"This model was trained on levels up to {ranker.highest}, not {highest}. Train one for these --levels."
            )
        return ranker
    if answer == "one":
        return ranker
    wrapped = MultilabelRanker(ranker.scheme, base=ranker, answer=answer, highest=highest)
    return wrapped.adopt_base(was_trained=True) if ranker.is_fitted else wrapped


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


def merits_of(ranker: Ranker, scores: Floats) -> Floats:
    """Each label's claim to a place on the shortlist.

    Args:
        ranker: A fitted ranker.
        scores: Its `label_scores`.
    """
    return ranker.merits(scores)


def with_neutral(scheme: Scheme) -> Scheme:
    """The `scheme`, with a neutral label at its end if it has none."""
    return scheme if scheme.neutral else replace(scheme, labels=(*scheme.labels, Label("neutral", "", "neutral")))
