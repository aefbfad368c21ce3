"""The heads that ship, fitted on the vectors that the finished encoder gives."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from sklearn.linear_model import LogisticRegression

from emolabel_models.encoders.encoder import Encoder
from emolabel_models.encoders.heads import Head, Heads, softmax
from emolabel_models.encoders.ngrams import NgramHead, ngram_table
from emolabel_models.rankers.default.meanings import listed_feelings
from training.corpora import Example
from training.targets import Matrix, label_shares, ridge
from training.teachers import cloze_logits

LIKELIEST_FEELINGS = 500


def fit_heads(encoder: Encoder, train: Sequence[Example], dev: Sequence[Example], cloze: NDArray[np.float16]) -> Heads:
    """A head for each corpus in ``train``, and one for the feelings that the cloze teacher names."""
    vectors = encoder.encode([example.text for example in train])
    corpora = sorted({example.corpus for example in train})
    heads = {corpus: _label_head(encoder, corpus, train, dev) for corpus in corpora}
    feelings, logits = cloze_logits(cloze, LIKELIEST_FEELINGS, also=listed_feelings())
    heads["feelings"] = _head(feelings, *ridge(vectors, logits - logits.mean(axis=1, keepdims=True)), vectors)
    centre = vectors[[example.corpus == "goemotions" for example in train]].mean(axis=0)
    return Heads(heads, centre, encoder.fingerprint())


def fit_ngram_head(train: Sequence[Example], labels: list[str]) -> NgramHead:
    """Logistic regression on the words of GoEmotions' texts."""
    train = [example for example in train if example.corpus == "goemotions"]
    places, rarity, table = ngram_table([example.text for example in train])
    shares = label_shares(train, "goemotions", labels)
    rows, columns = shares.nonzero()
    model = LogisticRegression(alpha=1 / 15, max_iter=1000)
    model.fit(table[rows] * rarity, columns, shares[rows, columns])
    return NgramHead(places, model.coef_.T * rarity[:, None], model.intercept_.astype(np.float32))


def _label_head(encoder: Encoder, corpus: str, train: Sequence[Example], dev: Sequence[Example]) -> Head:
    """Logistic regression. The dev texts, which the encoder has not seen, set its penalty and temperature."""
    train, dev = ([example for example in split if example.corpus == corpus] for split in (train, dev))
    labels = sorted({label for example in train for label in example.labels})
    vectors = encoder.encode([example.text for example in train])
    shares = label_shares(train, corpus, labels)
    rows, columns = shares.nonzero()
    dev_vectors = encoder.encode([example.text for example in dev])
    dev_shares = label_shares(dev, corpus, labels)

    def fit(penalty: float) -> tuple[float, Head]:
        model = LogisticRegression(alpha=penalty, max_iter=300).fit(vectors[rows], columns, shares[rows, columns])
        logits = model.decision_function(dev_vectors)
        best = minimize_scalar(lambda scale: -np.sum(dev_shares * np.log(softmax(scale * logits))), bounds=(0.3, 2))
        return best.fun, _head(labels, best.x * model.coef_.T, best.x * model.intercept_, vectors)

    return min(map(fit, (1 / 0.3, 1 / 3)), key=lambda fitted: fitted[0])[1]


def _head(concepts: list[str], weights: Matrix, bias: Matrix, vectors: Matrix) -> Head:
    return Head(concepts, weights, bias, softmax(vectors @ weights + bias).mean(axis=0))
