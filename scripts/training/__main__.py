"""Make everything that ships: ``python -m training DATA WORK``.

DATA holds ``goemotions/`` and ``xed/`` as published. WORK keeps each slow step's result, so a
stopped run carries on from the last finished step. The files for the package end up in
WORK/bundle, WORK/bundle-multilingual and WORK/default.csv.
"""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import typer
from numpy.typing import NDArray

from emolabel_models.encoders.bundle import (
    GUARD_FILE,
    HEADS_FILE,
    NGRAMS_FILE,
    TRAINING_TEXTS_FILE,
    Model,
    TrainingTexts,
)
from emolabel_models.encoders.encoder import OnnxEncoder
from emolabel_models.rankers.default.meanings import listed_feelings
from emolabel_models.tables import write_table
from training import corpora, teachers
from training.adapter import fit_adapter
from training.export import export
from training.heads import fit_heads, fit_ngram_head
from training.language_guard import fit_guard
from training.lexicon import derive_lexicon, telling_words
from training.student import fine_tune
from training.targets import Targets, label_shares, main_components


def main(data: Path, work: Path) -> None:
    """Train the shipped model from the published GoEmotions and XED files."""
    train, dev = corpora.read_examples(data, "train"), corpora.read_examples(data, "dev")
    texts = [example.text for example in train]
    bundle, student = work / "bundle", work / "student"
    bundle.mkdir(parents=True, exist_ok=True)

    cloze = _kept(work / "cloze.npy", lambda: teachers.cloze_states(texts))
    meaning = _kept(work / "meaning.npy", lambda: teachers.sentence_embeddings(texts))
    if not student.exists():
        _, logits = teachers.cloze_logits(cloze, likeliest=1000)
        targets = Targets(
            goemotions=label_shares(train, "goemotions", corpora.goemotions_labels(data)),
            xed=label_shares(train, "xed", corpora.XED_LABELS),
            cloze=main_components(logits - logits.mean(axis=1, keepdims=True), 128, flatten=0.25),
            meaning=main_components(meaning.astype(np.float32), 256),
        )
        explicit = {word for word, _ in telling_words(train)} & listed_feelings()
        fine_tune(texts, targets, explicit, work / "checkpoint")
        (work / "checkpoint").rename(student)

    export(student, texts[::50], bundle)
    TrainingTexts.of(texts).save(bundle / TRAINING_TEXTS_FILE)
    encoder = OnnxEncoder(bundle)
    heads = fit_heads(encoder, train, dev, cloze)
    heads.save(bundle / HEADS_FILE)
    ngrams = fit_ngram_head(train, heads.by_name["goemotions"].concepts)
    ngrams.save(bundle / NGRAMS_FILE)

    foreign = [example.text for part in corpora.read_xed_translations(data).values() for example in part]
    vocabulary = json.loads((bundle / "tokenizer.json").read_bytes())["model"]["vocab"]
    fit_guard(texts, foreign, vocabulary).save(bundle / GUARD_FILE)

    lexicon = derive_lexicon(train, Model(encoder, heads, ngrams=ngrams))
    write_table(pd.DataFrame(lexicon, columns=["word", "emotion"]), work / "default.csv")

    fit_adapter(encoder, texts, foreign, work / "bundle-multilingual")


def _kept(path: Path, compute: Callable[[], NDArray[np.float16]]) -> NDArray[np.float16]:
    if not path.exists():
        np.save(path.with_suffix(".part.npy"), compute())
        path.with_suffix(".part.npy").rename(path)
    return np.asarray(np.load(path))


if __name__ == "__main__":
    typer.run(main)
