"""The scores before any label is seen, adapted to a corpus from its unlabelled texts.

The corpus's mean vector says how far it is from GoEmotions, the model's home. At home the
GoEmotions heads and label shares are believed. Elsewhere all sources get a say and the shares
are flatter.

If a label then comes up more often than expected, either it is common in this corpus or the
corpus's style misleads the model. Near home the first is likelier, and the label is raised. Far
from home the second is, and it is lowered.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from emolabel_models.encoders.encoder import Vectors
from emolabel_models.encoders.heads import softmax
from emolabel_models.rankers.default.evidence import Evidence

# The weight of each of evidence.SOURCES, and the power to which GoEmotions' label shares are raised.
HOME_WEIGHTS = np.array([0.8, 0.28, 0.0, 0.0, 0.0], np.float32)
AWAY_WEIGHTS = np.array([0.2, 0.1, 0.2, 0.7, 0.15], np.float32)
HOME_SHARES_POWER = 0.85
AWAY_SHARES_POWER = 0.15
# Squared distances from home: where the home settings fade, and where style explains half of a surplus.
HOME_RADIUS = 0.01
STYLE_RADIUS = 0.2
# The part of a label's surplus that is added to its score, near home and far from it.
NEAR_RESPONSE = 1.5
FAR_RESPONSE = -2.1
# A corpus of this many texts is half believed. Without any, the settings are this near to home's.
HALF_BELIEVED = 20
UNSEEN_FAMILIARITY = 0.3
# How far the sources that know a label make up for those that do not.
MAKING_UP = 0.6


class Prior(NamedTuple):
    """Logits are the evidence, weighted by `mix` (by source and label) and summed, plus `bias`."""

    mix: Vectors
    bias: Vectors

    def logits(self, readings: Vectors) -> Vectors:
        return np.asarray(np.einsum("tsl,sl->tl", readings, self.mix) + self.bias)


def adapted_prior(evidence: Evidence, texts: Sequence[str]) -> tuple[Prior, float]:
    """The prior for a corpus, which may be empty, and the corpus's familiarity.

    Args:
        evidence: The scheme's labels, as the model sees them.
        texts: A sample of the corpus.
    """
    vectors = evidence.model.encoder.encode(texts)
    familiarity = _familiarity(evidence, vectors)
    prior = _prior(evidence, familiarity)
    if len(vectors) < 2:
        return prior, familiarity
    belief = _belief(vectors)
    distance = _distance_from_home(evidence, vectors)
    expected = softmax(prior.bias)
    found = softmax(prior.logits(evidence.read(texts, vectors))).mean(axis=0)
    surplus = np.log((belief * found + (1 - belief) * expected) / expected)
    response = np.interp(distance / (distance + STYLE_RADIUS), (0, 1), (NEAR_RESPONSE, FAR_RESPONSE))
    return Prior(prior.mix, (prior.bias + belief * response * surplus).astype(np.float32)), familiarity


def _familiarity(evidence: Evidence, vectors: Vectors) -> float:
    """From 0 for a corpus that is nothing like GoEmotions to 1 for more of the same."""
    if len(vectors) < 2:
        return UNSEEN_FAMILIARITY
    measured = np.exp(-_distance_from_home(evidence, vectors) / HOME_RADIUS)
    return float(UNSEEN_FAMILIARITY + _belief(vectors) * (measured - UNSEEN_FAMILIARITY))


def _belief(vectors: Vectors) -> float:
    return len(vectors) / (len(vectors) + HALF_BELIEVED)


def _prior(evidence: Evidence, familiarity: float) -> Prior:
    weights = familiarity * HOME_WEIGHTS + (1 - familiarity) * AWAY_WEIGHTS
    mix = weights[:, None] * evidence.trust
    mix *= (weights.sum() / mix.sum(axis=0).clip(min=0.01)) ** MAKING_UP
    power = familiarity * HOME_SHARES_POWER + (1 - familiarity) * AWAY_SHARES_POWER
    return Prior(mix.astype(np.float32), (power * np.log(evidence.home_shares)).astype(np.float32))


def _distance_from_home(evidence: Evidence, vectors: Vectors) -> float:
    """Squared, less what a sample of this size would show by chance."""
    if evidence.model.heads is None:
        return 1.0
    offset = vectors.mean(axis=0) - evidence.model.heads.centre
    return max(0.0, float(offset @ offset - vectors.var(axis=0, ddof=1).sum() / len(vectors)))
