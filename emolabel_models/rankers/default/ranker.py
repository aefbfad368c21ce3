"""The default ranker."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np

from emolabel_config.errors import EmoLabelError
from emolabel_models.encoders import Model, load_model, newest_bundle
from emolabel_models.encoders.encoder import Vectors
from emolabel_models.encoders.heads import softmax
from emolabel_models.encoders.ngrams import ngram_logits
from emolabel_models.rankers.base import Ranker
from emolabel_models.rankers.default.adaptation import Prior, adapted_prior
from emolabel_models.rankers.default.correction import Correction, correct
from emolabel_models.rankers.default.evidence import Evidence, evidence_for
from emolabel_models.rankers.default.meanings import Meaning, meanings_of
from emolabel_models.rankers.examples import Examples, Floats, Mask, clean_texts

ADAPTATION_TEXTS = 2000
# Once this many labelled texts, and most, are in other languages, scores for such texts rest on labels.
FOREIGN_LABELS_NEEDED = 30
TEXTS_AT_ONCE = 10_000


@dataclass(eq=False)
class DefaultRanker(Ranker):
    """Starts from what the shipped model knows, adapts to unlabelled texts and learns from labels.

    Args:
        scheme: The labels to rank.
        encoder: A sentence-transformers model's name or folder, to use in place of the shipped one.

    >>> DefaultRanker().predict(["There is someone in the house and I am terrified."]).tolist()
    ['fear']
    """

    name = "default"

    encoder: str | None = None

    @property
    def adapts_to_texts(self) -> bool:
        return True

    def _learn(self, examples: Examples) -> None:
        # A saved ranker must find the encoder's folder from any working directory.
        is_folder = self.encoder and Path(self.encoder).is_dir()
        self.encoder_ = str(Path(str(self.encoder)).resolve()) if is_folder else self.encoder
        self.bundle_ = newest_bundle()
        model = self._model()
        self.fingerprint_ = model.encoder.fingerprint() if self.encoder_ else None
        # Kept, since a saved ranker may be asked to answer in other words for the same labels.
        self.meanings_ = [(each.emotion, each.sentences) for each in meanings_of(self.scheme.labels)]
        evidence = self._evidence()

        sample = examples.distinct_texts()[:ADAPTATION_TEXTS]
        prior, familiarity = adapted_prior(evidence, list(compress(sample, self._english(sample))))

        labelled = examples.labelled()
        foreign = int(np.sum(~self._english(labelled.texts)))
        self.reads_any_language_ = foreign >= max(FOREIGN_LABELS_NEEDED, len(labelled) / 2)
        if len(labelled):
            learned = correct(prior, familiarity, evidence, labelled)
        else:
            nothing = np.zeros((model.encoder.width, len(prior.bias)), np.float32)
            learned = Correction(prior, nothing, {}, nothing[:0])
        self.mix_, self.bias_ = learned.prior
        self.vector_weights_ = learned.vector_weights
        self.features_ = learned.features
        self.feature_weights_ = learned.feature_weights

    def _scores(self, texts: list[str]) -> Floats:
        logits = np.zeros((len(texts), len(self.bias_)))
        # A text that cannot be read gets even scores.
        rows = np.flatnonzero(self.readable(texts))
        for start in range(0, len(rows), TEXTS_AT_ONCE):
            part = rows[start : start + TEXTS_AT_ONCE]
            logits[part] = self._logits([texts[row] for row in part])
        return softmax(logits)

    def readable(self, texts: list[str]) -> Mask:
        """The shipped encoder declines text in other languages, until it has labels for such text."""
        return super().readable(texts) if self.ensure_fitted().reads_any_language_ else self._english(texts)

    def prepare(self, texts: Iterable[object]) -> None:
        self.ensure_fitted()._model().encoder.prepare(clean_texts(texts))

    def pretrained_on(self, texts: list[str]) -> Mask:
        known = self.ensure_fitted()._model().training_texts
        return known.include(texts) if known else super().pretrained_on(texts)

    def _logits(self, texts: list[str]) -> Vectors:
        evidence = self._evidence()
        vectors = evidence.model.encoder.encode(texts)
        logits = Prior(self.mix_, self.bias_).logits(evidence.read(texts, vectors))
        logits += np.vecmat(vectors, self.vector_weights_)
        return np.asarray(logits + ngram_logits(texts, self.features_, self.feature_weights_))

    def _model(self) -> Model:
        return load_model(self.encoder_, self.bundle_)

    def _evidence(self) -> Evidence:
        model = self._model()
        if self.fingerprint_ is not None and not model.encoder.has_fingerprint(self.fingerprint_):
            raise EmoLabelError(
                f"This model was trained on other weights than {self.encoder} has now. "
                "Train it again with emolabel train."
            )
        return evidence_for(model, tuple(Meaning(emotion, tuple(said)) for emotion, said in self.meanings_))

    def _english(self, texts: list[str]) -> Mask:
        guard = self._model().guard
        return np.array([guard is None or guard.is_english(text) for text in texts], np.bool_)
