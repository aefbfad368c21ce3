"""The default lexicon, from the corpora's counts and from the trained model's reading of each word."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import simplemma

from emolabel_config.schemes import get_scheme
from emolabel_models.encoders import Model
from emolabel_models.encoders.heads import softmax
from emolabel_models.rankers.default.evidence import evidence_for
from emolabel_models.rankers.default.meanings import NEUTRAL, meanings_of, owner
from training.corpora import Example

# For each of evidence.SOURCES.
SOURCE_WEIGHTS = np.array([0.2, 0.1, 0.2, 0.7, 0.15], np.float32)
PLUTCHIK = get_scheme("plutchik")
MODEL_AGREES = 0.25
MODEL_IS_SURE = 0.5
FEWEST_TEXTS = 3
LEAST_LIFT = 2.0
LEAST_SHARE = 0.1
# Standard errors by which a share is discounted, so that rare words need stronger evidence.
CAUTION = 1.5


def derive_lexicon(examples: Sequence[Example], model: Model) -> list[tuple[str, str]]:
    """Sorted pairs of a lemma and one of Plutchik's eight emotions.

    A pair is kept if the counts suggest it and the model agrees, or if the model alone is sure.
    """
    counts = Counter(lemma for example in examples for lemma in _lemmas(example.text))
    lemmas = sorted(lemma for lemma, count in counts.items() if count > 1 and simplemma.is_known(lemma, "en"))
    evidence = evidence_for(model, meanings_of(PLUTCHIK.labels))
    readings = evidence.read(evidence.model.encoder.encode(lemmas), lemmas)
    scores = softmax(np.einsum("wsl,s->wl", readings, SOURCE_WEIGHTS))
    counted = telling_words(examples)
    return [
        (lemma, emotion)
        for lemma, row in zip(lemmas, scores, strict=True)
        for emotion, score in zip(PLUTCHIK.names, row, strict=True)
        if emotion != NEUTRAL and score >= (MODEL_AGREES if (lemma, emotion) in counted else MODEL_IS_SURE)
    ]


def telling_words(examples: Sequence[Example]) -> set[tuple[str, str]]:
    """Lemmas that go with an emotion far more often than chance allows, each with that emotion."""
    texts_with: Counter[str] = Counter()
    labelled: Counter[str] = Counter()
    together: Counter[tuple[str, str]] = Counter()
    for example in examples:
        lemmas = _lemmas(example.text)
        emotions = {owner(label, PLUTCHIK.names) or NEUTRAL for label in example.labels}
        texts_with.update(lemmas)
        labelled.update(emotions)
        together.update((lemma, emotion) for lemma in lemmas for emotion in emotions)
    return {
        (lemma, emotion)
        for (lemma, emotion), count in together.items()
        if emotion != NEUTRAL
        and count >= FEWEST_TEXTS
        and _wilson_lower_bound(count, texts_with[lemma])
        >= max(LEAST_SHARE, min(0.5, LEAST_LIFT * labelled[emotion] / len(examples)))
    }


def _lemmas(text: str) -> set[str]:
    words = re.findall(r"(?<![\w'’\[])[a-z]{3,}(?![\w'’])", text.lower())
    return {simplemma.lemmatize(word, lang="en").lower() for word in words}


def _wilson_lower_bound(hits: int, trials: int) -> float:
    spread: float = CAUTION * (hits * (trials - hits) / trials + CAUTION**2 / 4) ** 0.5
    return (hits + CAUTION**2 / 2 - spread) / (trials + CAUTION**2)
