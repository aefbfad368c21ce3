"""How much a text speaks for each label of a scheme, before any labelled example is seen.

Each source gives the log of how much likelier the text makes a label than it is on average. That
leaves out how common the label was in training, so sources can be added and shares set afresh.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from emolabel_models.encoders import Model
from emolabel_models.encoders.encoder import Encoder, Vectors
from emolabel_models.encoders.heads import Head, softmax
from emolabel_models.rankers.default.meanings import NEUTRAL, OTHER, Meaning, entries, feeling_sentence, owner

SOURCES = ("goemotions", "ngrams", "xed", "feelings", "similarity")
_GOEMOTIONS, _NGRAMS, SIMILARITY = 0, 1, 4
SIMILARITY_SCALE = 10.0
# How far a head is believed about a label that it only knows relatives of.
STAND_IN_TRUST = 0.7
# A label that was never met is a feeling insofar as it is close to a known one, from 0 to 1.
FEELING_CLOSENESS = (0.35, 0.65)
NEIGHBOUR_SHARPNESS = 12.0
# Each of an emotion's listed feelings counts this much of the one before.
FEELING_DECAY = 0.6


@dataclass(frozen=True, eq=False)
class Evidence:
    """A scheme's labels, placed among what one model knows. The last axis is the labels."""

    model: Model
    # For each head, what each concept's probability adds to a label's lift.
    mixtures: dict[str, Vectors]
    directions: Vectors
    # How far each of `SOURCES` can speak about each label, from 0 to 1.
    trust: Vectors

    def read(self, vectors: Vectors, texts: Sequence[str] | None = None) -> Vectors:
        """The evidence by text, source and label. The n-gram head speaks only if it is given the `texts`."""
        heads = self.model.heads
        evidence = np.zeros((len(vectors), *self.trust.shape), np.float32)
        found = {name: head.probabilities(vectors) for name, head in heads.by_name.items()} if heads else {}
        if self.model.ngrams and texts is not None:
            found["ngrams"] = self.model.ngrams.probabilities(texts)
        for source, probabilities in found.items():
            evidence[:, SOURCES.index(source)] = np.log(np.vecmat(probabilities, self.mixtures[source]) + 1e-4)
        evidence[:, -1] = SIMILARITY_SCALE * np.vecmat(vectors - (heads.centre if heads else 0), self.directions)
        return evidence * (self.trust > 0)


@lru_cache(maxsize=64)
def evidence_for(model: Model, meanings: tuple[Meaning, ...]) -> Evidence:
    """Place a scheme's labels among what a model knows.

    Args:
        model: An encoder with its heads.
        meanings: What `meanings_of` made of the labels.
    """
    directions = np.stack([_direction(model.encoder, meaning.sentences) for meaning in meanings])
    trust = np.zeros((len(SOURCES), len(meanings)), np.float32)
    trust[-1] = directions.any(axis=1)
    mixtures = {}
    for name, head in model.heads.by_name.items() if model.heads else ():
        weights = np.zeros((len(meanings), len(head.concepts)), np.float32)
        for place, meaning in enumerate(meanings):
            if meaning.emotion is None:
                found = _neighbours(model.encoder, head, name, directions[place])
            elif name == "feelings":
                found = _listed_feelings(head, meaning.emotion)
            else:
                found = _trained_labels(head, meaning.emotion, meanings)
            weights[place], trust[SOURCES.index(name), place] = found
        mixtures[name] = (weights / weights.sum(axis=1, keepdims=True).clip(min=1e-9) / head.shares).T
    if model.ngrams:
        mixtures["ngrams"], trust[_NGRAMS] = mixtures["goemotions"], trust[_GOEMOTIONS]
    return Evidence(model, mixtures, directions.T, trust)


def _trained_labels(head: Head, emotion: str, meanings: tuple[Meaning, ...]) -> tuple[Vectors, float]:
    """The labels of GoEmotions or XED that an emotion covers, or failing that, is like."""
    available = {meaning.emotion for meaning in meanings}
    owned = [owner(concept, available) == emotion for concept in head.concepts]
    if any(owned):
        return head.shares * owned, 1.0
    like = [NEUTRAL] if emotion == OTHER else entries()[emotion].like
    alike = np.isin(head.concepts, like)
    return np.sqrt(head.shares) * alike, STAND_IN_TRUST * float(alike.any())


def _listed_feelings(head: Head, emotion: str) -> tuple[Vectors, float]:
    weights = np.zeros(len(head.concepts), np.float32)
    for rank, feeling in enumerate(word for word in entries()[emotion].feelings if word in head.concepts):
        weights[head.concepts.index(feeling)] = FEELING_DECAY**rank
    return weights, float(weights.any())


def _neighbours(encoder: Encoder, head: Head, name: str, direction: Vectors) -> tuple[Vectors, float]:
    """The concepts nearest in meaning to a label that the model has never met."""
    if not direction.any():
        return np.zeros(len(head.concepts), np.float32), 0.0
    closeness = _concept_directions(encoder, tuple(head.concepts), name == "feelings") @ direction
    trust = float(np.interp(closeness.max(), FEELING_CLOSENESS, (0, 1 if name == "feelings" else STAND_IN_TRUST)))
    return softmax(NEIGHBOUR_SHARPNESS * closeness), trust


@cache
def _concept_directions(encoder: Encoder, concepts: tuple[str, ...], are_feelings: bool) -> Vectors:
    feelings = [[concept] if are_feelings else entries()[concept].feelings for concept in concepts]
    encoder.encode([feeling_sentence(word) for words in feelings for word in words])
    return np.stack([_direction(encoder, tuple(map(feeling_sentence, words))) for words in feelings])


def _direction(encoder: Encoder, sentences: tuple[str, ...]) -> Vectors:
    """Where sentences lie, seen from the middle of all feelings; zero if there are none."""
    if not sentences:
        return np.zeros(encoder.width, np.float32)
    direction: Vectors = encoder.mean(sentences) - _middle_of_feelings(encoder)
    return direction / np.linalg.norm(direction)


@cache
def _middle_of_feelings(encoder: Encoder) -> Vectors:
    sentences = [feeling_sentence(word) for entry in entries().values() for word in entry.feelings[:1]]
    return encoder.mean(sentences)
