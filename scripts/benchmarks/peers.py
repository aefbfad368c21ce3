"""What a team might train in place of a ranker. Each weighs the labels evenly, which suits emotion misses."""

from collections.abc import Callable
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from emolabel_models.encoders import load_model
from emolabel_models.encoders.encoder import fetch
from emolabel_models.rankers import Examples
from emolabel_models.rankers.examples import Floats

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
# SetFit trains on twice this many pairs for each labelled text.
SETFIT_ITERATIONS = 5

type Peer = Callable[[Examples, list[str], int], Floats]
"""From labelled texts, texts to score and the number of labels, to scores."""


def regression(features: Callable[[Examples], Any], training: Examples, texts: list[str], count: int) -> Floats:
    peer = make_pipeline(features(training), LogisticRegression(alpha=0.1, class_weight="balanced", max_iter=1000))
    peer.fit(training.texts, training.targets)
    scores = np.zeros((len(texts), count))
    scores[:, peer.classes_] = peer.predict_proba(texts)
    return scores


def setfit_encoder(training: Examples) -> Any:
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    model = SetFitModel.from_pretrained(fetch(ENCODER, ["*.json", "*.txt", "*.safetensors"]))
    with TemporaryDirectory() as scratch:
        settings = TrainingArguments(scratch, num_iterations=SETFIT_ITERATIONS, save_strategy="no", report_to="none")
        rows = Dataset.from_dict({"text": training.texts, "label": training.targets.tolist()})
        Trainer(model, settings, rows).train()
    return FunctionTransformer(model.encode)


PEERS: dict[str, str | Peer] = {
    "TF-IDF, logistic regression": partial(regression, lambda _: TfidfVectorizer()),
    "Frozen MiniLM, logistic regression": partial(
        regression, lambda _: FunctionTransformer(lambda texts: load_model(ENCODER).encoder.encode(texts))
    ),
    "SetFit on MiniLM": partial(regression, setfit_encoder),
}
