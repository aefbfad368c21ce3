"""The default ranker."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import batched, compress
from pathlib import Path
from typing import ClassVar, NamedTuple

import numpy as np

from emolabel_config.errors import EmoLabelError
from emolabel_models.encoders import Model, load_model, newest_bundle
from emolabel_models.encoders.encoder import Encoder, Vectors
from emolabel_models.encoders.heads import softmax
from emolabel_models.encoders.language import benefit_of_doubt
from emolabel_models.encoders.ngrams import ngram_logits
from emolabel_models.rankers.base import Ranker
from emolabel_models.rankers.default.adaptation import Prior, adapted_prior, favour_chosen, style
from emolabel_models.rankers.default.correction import Correction, correct
from emolabel_models.rankers.default.evidence import SOURCES, Evidence, evidence_for
from emolabel_models.rankers.default.meanings import Meaning, meanings_of
from emolabel_models.rankers.default.passages import SHORT_TEXT, passages
from emolabel_models.rankers.examples import Examples, Floats, Mask, clean_texts
from emolabel_models.rankers.own_words import CONTEXT_MARK, own_words

# Without the multilingual encoder, this many labelled foreign texts, if they are most, teach the English one.
FOREIGN_LABELS_NEEDED = 30
# How much a text's context says about its emotion, beside the text itself.
CONTEXT_WEIGHT = 0.2
TEXTS_AT_ONCE = 10_000


class Reading(NamedTuple):
    """Texts as a ranker sees them: deciding passages, vectors, and evidence by source and label. 0 where unread."""

    passages: list[str]
    vectors: Vectors
    evidence: Vectors
    is_read: Mask

    def select(self, rows: Mask) -> Reading:
        return Reading(list(compress(self.passages, rows)), self.vectors[rows], self.evidence[rows], self.is_read[rows])


@dataclass(eq=False)
class DefaultRanker(Ranker):
    """Starts from what the shipped model knows, adapts to unlabelled texts and learns from labels.

    Args:
        scheme: The labels to rank.
        encoder: A copy of the multilingual model, or another sentence-transformers model to read all texts with.

    >>> DefaultRanker().predict(["There is someone in the house and I am terrified."]).tolist()
    ['fear']
    """

    name = "default"
    reads_context = True
    # For each of evidence.SOURCES. Only rankers that 0.2.0 saved use the n-gram head.
    source_weights: ClassVar[tuple[float, ...]] = (0.08, 0, 0.36, 0.28, 0.4)
    adaptation_texts: ClassVar[int] = 2000

    encoder: str | None = None

    @property
    def adapts_to_texts(self) -> bool:
        return True

    @property
    def is_outdated(self) -> bool:
        return self.ensure_fitted().lacked_multilingual_ and self._multilingual() is not None

    def _learn(self, examples: Examples) -> None:
        self._choose_weights()
        labelled, sample = examples.labelled(), examples.distinct_texts()[: self.adaptation_texts]
        self.reads_any_language_, self.benefit_of_doubt_ = False, benefit_of_doubt(0, 0)
        foreign = int(self._foreign(sample).sum())
        self.benefit_of_doubt_ = benefit_of_doubt(len(sample) - foreign, foreign)

        reading = self.read(labelled.texts + sample)
        has_label = np.arange(len(reading.passages)) < len(labelled)
        self.lacked_multilingual_ = not reading.is_read.all()
        if np.sum(has_label & ~reading.is_read) >= max(FOREIGN_LABELS_NEEDED, len(labelled) / 2):
            self.reads_any_language_ = True
            reading = self.read(labelled.texts + sample)
        labelled = labelled.select(reading.is_read[has_label])
        found, corpus = (reading.select(rows & reading.is_read) for rows in (has_label, ~has_label))

        trust, emotions = self._trust(), self._emotions()
        prior = adapted_prior(np.array(self.source_weights, np.float32), trust, corpus.evidence, emotions)
        if len(labelled):
            learned = correct(prior, trust, found.evidence, found.vectors, replace(labelled, texts=found.passages))
        else:
            nothing = np.zeros((corpus.vectors.shape[1], len(emotions)), np.float32)
            learned = Correction(prior, nothing, {}, nothing[:0])
        self.mix_, self.bias_ = learned.prior
        self.vector_weights_ = learned.vector_weights
        self.features_ = learned.features
        self.feature_weights_ = learned.feature_weights
        # The bias holds how common each emotion is, which is to give none of them a place on the shortlist.
        self.merit_bias_ = -self.bias_ - style(self._logits(corpus) - self.bias_, emotions)

    def _choose_weights(self) -> None:
        # A saved ranker must find the encoder's folder from any working directory.
        is_folder = self.encoder and Path(self.encoder).is_dir()
        named = str(Path(str(self.encoder)).resolve()) if is_folder else self.encoder
        multilingual = load_model().multilingual if named else None
        self.encoder_ = None if multilingual and multilingual.is_in(str(named)) else named
        self.multilingual_folder_ = named if is_folder and not self.encoder_ else None
        self.bundle_, self.uses_ngram_head_, self.context_weight_ = newest_bundle(), False, CONTEXT_WEIGHT
        self.fingerprint_ = self._model().encoder.fingerprint() if self.encoder_ else None
        # Kept, since a saved ranker may be asked to answer in other words for the same labels.
        self.meanings_ = [(each.emotion, each.sentences) for each in meanings_of(self.scheme.labels)]

    def _scores(self, texts: list[str]) -> Floats:
        readings = (self.read(list(part)) for part in batched(texts, TEXTS_AT_ONCE))
        # A text that cannot be read gets even scores.
        return softmax(np.vstack([self._logits(each) * each.is_read[:, None] for each in readings], dtype=float))

    def merits(self, scores: Floats) -> Floats:
        lifts = scores * np.exp(self.ensure_fitted().merit_bias_)
        return favour_chosen(scores, lifts, self._emotions(), self.scheme.shortlist_size)

    def readable(self, texts: list[str]) -> Mask:
        """Other languages cannot be read until the multilingual encoder is there."""
        foreign = self.ensure_fitted()._foreign(list(map(own_words, texts)))
        return np.ones_like(foreign) if foreign.any() and self._multilingual() else ~foreign

    def prepare(self, texts: Iterable[object]) -> None:
        short = [text for text in map(own_words, clean_texts(texts)) if len(text) <= SHORT_TEXT]
        self.ensure_fitted()._model().encoder.prepare(list(compress(short, ~self._foreign(short))))

    def pretrained_on(self, texts: list[str]) -> Mask:
        known = self.ensure_fitted()._model().training_texts
        return known.include(list(map(own_words, texts))) if known else super().pretrained_on(texts)

    def read(self, texts: list[str]) -> Reading:
        """What the scores are made from. Vectors of all languages lie in one space.

        Args:
            texts: As `_learn` and `_scores` get them.
        """
        parts = [text.partition(CONTEXT_MARK) for text in texts]
        reading = self._read([own for own, _, _ in parts])
        rows = [row for row, (_, _, context) in enumerate(parts) if context and reading.is_read[row]]
        if rows and self.context_weight_:
            reading.evidence[rows, : len(SOURCES)] += self.context_weight_ * self._contexts(
                [parts[row][2] for row in rows]
            )
        return reading

    def _contexts(self, contexts: list[str]) -> Vectors:
        # Always by the small encoders, and only the emotions: what went before does not make a text less neutral.
        evidence, emotions = DefaultRanker._read(self, contexts).evidence, self._emotions()
        return np.asarray((evidence - evidence[..., emotions].mean(axis=2, keepdims=True)) * emotions)

    def _read(self, texts: list[str]) -> Reading:
        evidence, foreign = self._evidence(), self._foreign(texts)
        model, multilingual = evidence.model, self._multilingual() if foreign.any() else None
        chosen, vectors = list(texts), np.zeros((len(texts), model.encoder.width), np.float32)
        for rows, encoder in ((~foreign, model.encoder), (foreign, multilingual)):
            if encoder:
                found = passages(list(compress(texts, rows)), encoder, model.heads)
                vectors[rows] = encoder.encode(found)
                for row, passage in zip(np.flatnonzero(rows).tolist(), found, strict=True):
                    chosen[row] = passage
        is_read = ~foreign | bool(multilingual)
        said = evidence.read(vectors, chosen if self.uses_ngram_head_ else None)
        return Reading(chosen, vectors, said * is_read[:, None, None], is_read)

    def _trust(self) -> Vectors:
        return self._evidence().trust

    def _emotions(self) -> Mask:
        return np.isin(self.scheme.names, self.scheme.emotions or self.scheme.names)

    def _logits(self, reading: Reading) -> Vectors:
        logits = Prior(self.mix_, self.bias_).logits(reading.evidence)
        logits += np.vecmat(reading.vectors, self.vector_weights_)
        return np.asarray(logits + ngram_logits(reading.passages, self.features_, self.feature_weights_))

    def _model(self) -> Model:
        return load_model(self.encoder_, self.bundle_)

    def _multilingual(self) -> Encoder | None:
        source = self._model().multilingual
        return source.encoder(self.multilingual_folder_) if source else None

    def _evidence(self) -> Evidence:
        model = self._model()
        if self.fingerprint_ is not None and not model.encoder.has_fingerprint(self.fingerprint_):
            raise EmoLabelError(
                f"This model was trained on other weights than {self.encoder} has now. "
                "Train it again with emolabel train."
            )
        return evidence_for(model, tuple(Meaning(emotion, tuple(said)) for emotion, said in self.meanings_))

    def _foreign(self, texts: Sequence[str]) -> Mask:
        guard = self._model().guard
        if guard is None or self.reads_any_language_:
            return np.zeros(len(texts), np.bool_)
        own = (text.partition(CONTEXT_MARK)[0] for text in texts)
        return np.array([not guard.is_english(text, self.benefit_of_doubt_) for text in own], np.bool_)
