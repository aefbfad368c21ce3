"""What labelled texts add to each emotion's logit: a logistic regression on a Gaussian kernel and on n-grams.

A level is fitted as a share of the highest one, so ticks and intensities are one problem. Every weight has a Gaussian
prior, so a few labels move the scores a little and many move them a lot, with no search over settings.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from emolabel_models.encoders.encoder import Vectors
from emolabel_models.encoders.ngrams import features_of, ngram_logits, ngram_table
from emolabel_models.rankers.examples import Floats
from emolabel_models.rankers.own_words import CONTEXT_MARK

# The standard deviations of the logits that the kernel and the n-grams may add.
KERNEL_SPREAD, NGRAM_SPREAD = 2.1, 3.7
SHARPNESS = 2.0
# Texts are compared with at most this many labelled ones (Nyström's method), and with fewer where memory demands it.
MOST_LANDMARKS, MOST_COMPARISONS = 3_000, 40_000_000
MOST_NGRAMS, MOST_CHARACTERS = 30_000, 2_000
MOST_STEPS = 80
_JITTER = 0.01


@dataclass(frozen=True)
class KernelRegression:
    """The weights have a column for each label."""

    landmarks: NDArray[np.float16]
    landmark_weights: Vectors
    ngrams: dict[str, int]
    ngram_weights: Vectors
    offsets: Vectors

    most_landmarks: ClassVar[int] = MOST_LANDMARKS

    @staticmethod
    def ngrams_of(text: str) -> set[str]:
        """Runs of characters find the parts of compounds, and the words of scripts that have no spaces."""
        own = text.partition(CONTEXT_MARK)[0][:MOST_CHARACTERS]
        spaced = f" {' '.join(own.casefold().split())} "
        runs = {f"\t{spaced[start : start + size]}" for size in (2, 4) for start in range(len(spaced) - size + 1)}
        return runs | features_of(own)

    @cached_property
    def _exact_landmarks(self) -> Floats:
        return self.landmarks.astype(float)

    def logits(self, texts: list[str], vectors: Vectors) -> Vectors:
        """What to add for these `texts`, which have these `vectors`."""
        by_likeness = np.vecmat(_kernel(_directions(vectors), self._exact_landmarks), self.landmark_weights)
        return np.asarray(
            by_likeness + ngram_logits(texts, self.ngrams, self.ngram_weights, self.ngrams_of) + self.offsets
        )


class QuickRegression(KernelRegression):
    """With few landmarks and whole words, for a large corpus that is scored once. It cannot be saved."""

    most_landmarks = 300

    @staticmethod
    def ngrams_of(text: str) -> set[str]:
        return features_of(text.partition(CONTEXT_MARK)[0][:MOST_CHARACTERS])


def sigmoid(logits: Floats) -> Floats:
    """The probabilities of these `logits`. SciPy has this too, but takes too long to import."""
    return np.asarray(np.exp(-np.logaddexp(0, -logits)))


def fit_regression(
    texts: list[str], vectors: Vectors, start: Floats, shares: Floats, weights: Floats, quick: bool = False
) -> KernelRegression:
    """Learn what the logits lack. All arrays have a row for each text, and the last three a column for each label.

    Args:
        texts: One or more, of which the first are a fair sample.
        vectors: Their vectors.
        start: Their logits so far.
        shares: Their levels, from 0 to 1.
        weights: How much each level counts. It is 0 where there is none.
        quick: Whether to fit a `QuickRegression`.
    """
    from scipy.linalg import cholesky, solve_triangular
    from scipy.optimize import minimize
    from threadpoolctl import threadpool_limits

    kind, directions = QuickRegression if quick else KernelRegression, _directions(vectors)
    landmarks = directions[: min(kind.most_landmarks, MOST_COMPARISONS // len(texts))]
    exact, count = landmarks.astype(float), len(landmarks)
    likeness = np.vstack([_kernel(part, exact) for part in np.array_split(directions, 1 + len(texts) // 500)])
    places, rarity, ngrams = ngram_table(texts, kind.ngrams_of, MOST_NGRAMS)
    ngram_spread = NGRAM_SPREAD * rarity[:, None]

    def unpack(flat: Floats) -> list[Vectors]:
        return np.split(flat.astype(np.float32).reshape(-1, start.shape[1]), [count, -1])

    def loss(flat: Floats) -> tuple[float, Floats]:
        by_kernel, by_ngram, offsets = unpack(flat)
        logits = start + features @ by_kernel + ngrams @ (ngram_spread * by_ngram) + offsets
        errors = (weights * (sigmoid(logits) - shares)).astype(np.float32)
        gradient = np.vstack([features.T @ errors, ngram_spread * (ngrams.T @ errors), errors.sum(axis=0)])
        surprise = np.sum(weights * (np.logaddexp(0, logits) - shares * logits))
        return float(surprise + flat @ flat / 2), gradient.ravel() + flat

    # One thread also makes the sums, and so the model, the same whatever the number of cores.
    with threadpool_limits(1, "blas"):
        root = cholesky(likeness[:count] + _JITTER * np.eye(count, dtype=np.float32), lower=True) / KERNEL_SPREAD
        features = solve_triangular(root, likeness.T, lower=True, overwrite_b=True).T
        zeros = np.zeros((count + len(places) + 1) * start.shape[1])
        options = {"maxiter": MOST_STEPS, "maxcor": 5, "ftol": 1e-5}
        by_kernel, by_ngram, offsets = unpack(minimize(loss, zeros, jac=True, method="L-BFGS-B", options=options).x)
        by_landmark = np.ascontiguousarray(solve_triangular(root.T, by_kernel))
    return kind(landmarks, by_landmark, places, ngram_spread * by_ngram, offsets)


def _directions(vectors: Vectors) -> NDArray[np.float16]:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9), np.float16)


def _kernel(directions: NDArray[np.float16], landmarks: Floats) -> Vectors:
    """Products of half-precision unit vectors are exact in double precision, so no text's depend on its batch."""
    cosines: Vectors = (directions.astype(float) @ landmarks.T).astype(np.float32)
    return np.exp(SHARPNESS * (cosines - 1))
