"""The scores before any label is seen, and what a corpus's unlabelled texts change in them.

A corpus's style tilts every text towards some emotions. So an emotion gets on a shortlist by how far a text speaks
for it beyond the corpus's average text. That gives a rare emotion the same chance as a common one.
"""

from typing import NamedTuple

import numpy as np

from emolabel_models.encoders.encoder import Vectors
from emolabel_models.rankers.examples import Floats, Mask

# How far the sources that know a label make up for those that do not.
MAKING_UP = 0.6
# Added to the logit of no emotion, which the similarity to feelings cannot speak for.
NEUTRAL_BIAS = 1.0
# The part of an emotion's mean logit that is put down to style, and not to its being common.
STYLE_SHARE = 0.7
# A corpus of this many texts is half believed.
HALF_BELIEVED = 20


class Prior(NamedTuple):
    """Logits are the evidence, weighted by `mix` (by source and label) and summed, plus `bias`."""

    mix: Vectors
    bias: Vectors

    def logits(self, readings: Vectors) -> Vectors:
        return np.asarray(np.einsum("tsl,sl->tl", readings, self.mix) + self.bias)


def adapted_prior(weights: Vectors, trust: Vectors, readings: Vectors, emotions: Mask) -> Prior:
    """The prior for a corpus.

    Args:
        weights: How much each source counts.
        trust: How far each source can speak about each label.
        readings: The evidence of a sample of the corpus, which may be empty.
        emotions: Which labels are emotions.
    """
    mix = weights[:, None] * trust
    mix *= (weights.sum() / mix.sum(axis=0).clip(min=0.01)) ** MAKING_UP
    prior = Prior(mix.astype(np.float32), np.zeros(len(emotions), np.float32))
    bias = NEUTRAL_BIAS * ~emotions - style(prior.logits(readings), emotions)
    return prior._replace(bias=bias.astype(np.float32))


def style(logits: Vectors, emotions: Mask) -> Floats:
    """How far a corpus's style tilts its texts towards each emotion more than towards the others.

    Args:
        logits: A row for each text of a sample, which may be empty.
        emotions: Which labels are emotions. The others get 0.
    """
    mean = logits.sum(axis=0) / (len(logits) + HALF_BELIEVED)
    return STYLE_SHARE * np.where(emotions, mean - mean[emotions].mean(), 0)


def favour_chosen(probabilities: Floats, lifts: Floats, emotions: Mask, count: int) -> Floats:
    """Deal the emotions' probabilities out anew, so that the `count` with most lift get the highest.

    Within those, and within the rest, the likelier stays ahead. Where the likeliest also have most lift, nothing
    changes.

    Args:
        probabilities: A row for each text.
        lifts: The same shape: how much likelier each label is for this text than for others.
        emotions: Which labels are emotions. The others keep their probabilities.
        count: The shortlist's length.

    >>> favour_chosen(np.array([[0.6, 0.3, 0.1]]), np.array([[1, 0, 2]]), np.ones(3, bool), 2).tolist()
    [[0.6, 0.1, 0.3]]
    """
    own = probabilities[:, emotions]
    is_left_out = (-lifts[:, emotions]).argsort(axis=1, kind="stable").argsort(axis=1) >= count
    places = np.lexsort((-own, is_left_out)).argsort(axis=1)
    dealt = probabilities.copy()
    dealt[:, emotions] = np.take_along_axis(-np.sort(-own, axis=1), places, axis=1)
    return dealt
