"""What labelled texts change in the prior: logistic regression whose weights start from it.

Every weight has a Gaussian prior, so a few labels move the scores a little and many move them a
lot, with no search over settings.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from emolabel_models.encoders.encoder import Vectors
from emolabel_models.encoders.heads import softmax
from emolabel_models.encoders.ngrams import ngram_table
from emolabel_models.rankers.default.adaptation import Prior
from emolabel_models.rankers.default.evidence import SIMILARITY
from emolabel_models.rankers.examples import Examples, Floats

# The standard deviation of each kind of weight.
SOURCE_SPREAD = 0.1
LABEL_TRUST_SPREAD = 0.15
BIAS_SPREAD = 1.0
VECTOR_SPREAD = 2.5
UNKNOWN_LABEL_VECTOR_SPREAD = 5.0
NGRAM_SPREAD = 3.0
# That labels are named for what they mean, before any is seen.
NAMES_LOG_ODDS = 4.0
MOST_STEPS = 60


class Correction(NamedTuple):
    prior: Prior
    vector_weights: Vectors
    features: dict[str, int]
    feature_weights: Vectors


class _Term(NamedTuple):
    """A linear map from some weights to logits, and its transpose. `spread` has the weights' shape."""

    spread: Vectors
    logits: Callable[[Vectors], Vectors]
    gradient: Callable[[Vectors], Vectors]


def correct(prior: Prior, trust: Vectors, readings: Vectors, vectors: Vectors, labelled: Examples) -> Correction:
    """Learn how far to trust each source and each label's name, and what else tells labels apart.

    Args:
        prior: The scores before any label.
        trust: How far each source can speak about each label.
        readings: The examples' evidence.
        vectors: The examples' vectors.
        labelled: One or more examples, each with a label.
    """
    belief = _belief_in_names(prior.logits(readings), labelled)
    prior = Prior(belief * prior.mix, belief * prior.bias)
    known = belief * trust[:SIMILARITY].max(axis=0)
    # There is less to correct for a label that the model knows.
    vector_spread = VECTOR_SPREAD * known + UNKNOWN_LABEL_VECTOR_SPREAD * (1 - known)
    each_label = np.ones_like(known)

    centre = vectors.mean(axis=0)
    centred = vectors - centre
    by_source = readings * trust
    start = prior.logits(readings)
    by_label = start - prior.bias
    features, rarity, ngrams = ngram_table(labelled.texts)
    terms = [
        _Term(
            np.full(len(trust), SOURCE_SPREAD, np.float32),
            lambda weights: weights @ by_source,
            lambda errors: np.einsum("tsl,tl->s", by_source, errors),
        ),
        _Term(
            LABEL_TRUST_SPREAD * each_label,
            lambda weights: weights * by_label,
            lambda errors: (errors * by_label).sum(0),
        ),
        _Term(BIAS_SPREAD * each_label, lambda weights: weights, lambda errors: errors.sum(0)),
        _Term(np.tile(vector_spread, (len(centre), 1)), centred.__matmul__, centred.T.__matmul__),
        _Term(NGRAM_SPREAD * rarity[:, None] * each_label, ngrams.__matmul__, ngrams.T.__matmul__),
    ]
    sources, label_trust, bias, vector_weights, feature_weights = _fit(start, terms, labelled)
    mix = prior.mix * (1 + label_trust) + sources[:, None] * trust
    bias = prior.bias + bias - centre @ vector_weights
    return Correction(Prior(mix, bias), vector_weights, features, feature_weights)


def _belief_in_names(logits: Vectors, labelled: Examples) -> float:
    """The chance that the labels' names mean what they seem to: "red" and "blue" may be mere codes.

    It weighs the labels' frequencies alone against the same with half of the prior's evidence.
    """
    frequencies = np.log(np.bincount(labelled.targets, labelled.weights, logits.shape[1]) + 0.5)
    centred = logits - np.average(logits, axis=0, weights=labelled.weights)
    right = np.arange(len(labelled)), labelled.targets
    with_names, without = (np.log(softmax(frequencies + part * centred)[right]) for part in (0.5, 0))
    log_odds = NAMES_LOG_ODDS + labelled.weights @ (with_names - without)
    return float(softmax(np.array([log_odds, 0]))[0])


def _fit(start: Vectors, terms: Sequence[_Term], labelled: Examples) -> list[Vectors]:
    """Each term's likeliest weights."""
    from scipy.optimize import minimize
    from threadpoolctl import threadpool_limits

    right = np.arange(len(labelled)), labelled.targets
    ends = np.cumsum([term.spread.size for term in terms])

    def unpack(flat: Floats) -> list[Vectors]:
        parts = np.split(flat.astype(np.float32), ends[:-1])
        return [part.reshape(term.spread.shape) * term.spread for term, part in zip(terms, parts, strict=True)]

    def loss(flat: Floats) -> tuple[float, Floats]:
        errors = softmax(start + sum(term.logits(part) for term, part in zip(terms, unpack(flat), strict=True)))
        surprise = -labelled.weights @ np.log(errors[right] + 1e-30)
        errors[right] -= 1
        errors *= labelled.weights[:, None]
        gradient = np.concatenate([(term.gradient(errors) * term.spread).ravel() for term in terms])
        return float(surprise + flat @ flat / 2), gradient + flat

    options = {"maxiter": MOST_STEPS, "maxcor": 5, "ftol": 1e-5}
    # The products are too small for threads, which would spend more time waiting than working.
    with threadpool_limits(1, "blas"):
        return unpack(minimize(loss, np.zeros(ends[-1]), jac=True, method="L-BFGS-B", options=options).x)
