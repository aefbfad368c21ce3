"""GoEmotions' test texts are ranked in process, with the model loaded and its cache emptied. The transformers
pipeline runs all-MiniLM-L6-v2, the same network, on the first 1,000 of them. TF-IDF with logistic regression is far
faster than either, and [far less accurate](rankers.md#measured-quality). The best of two or three runs counts.
"""

import logging
from pathlib import Path

from benchmarks.measurement import Measurement, time_call
from emolabel_config.schemes import get_scheme
from emolabel_models.encoders import load_model
from emolabel_models.rankers import Examples, RankerSpec, fit_ranker, rank_texts
from emolabel_models.tables import read_table

SAME_SIZE_NETWORK = "sentence-transformers/all-MiniLM-L6-v2"
PIPELINE_TEXTS = 1000
SINGLE_TEXTS = 500
REFIT_LABELS = 10_000


def measure(data: Path, scratch: Path) -> list[Measurement]:
    train, test = (read_table(data / "labelled" / "goemotions-ekman" / f"{part}.csv") for part in ("train", "test"))
    texts = test["text"].tolist()
    scheme = get_scheme("ekman")
    ranker = fit_ranker(RankerSpec(), scheme)
    model = load_model()
    encoders = [model.encoder, model.multilingual.encoder() if model.multilingual else None]

    def rank_afresh(batches: list[list[str]]) -> None:
        for encoder in filter(None, encoders):
            encoder.forget()
        for batch in batches:
            rank_texts(ranker, batch)

    ours = len(texts) / time_call(lambda: rank_afresh([texts]))
    one = time_call(lambda: rank_afresh([[text] for text in texts[:SINGLE_TEXTS]])) / SINGLE_TEXTS
    work = f"Ranking {len(texts):,} GoEmotions texts"
    rivals = _pipeline_rates(texts[:PIPELINE_TEXTS])
    rivals["TF-IDF and logistic regression"] = _tf_idf_rate(train["text"].tolist(), train["label"].tolist(), texts)

    german = read_table(data / "labelled" / "dailydialog-de" / "test.csv")["text"].tolist()
    foreign = len(german) / time_call(lambda: rank_afresh([german]))

    examples = Examples.collect(scheme, train["text"][:REFIT_LABELS], train["label"][:REFIT_LABELS])
    refit = time_call(lambda: fit_ranker(RankerSpec(), scheme, examples))
    return [
        *(
            Measurement(work, f"{ours:,.0f} texts/s", f"{name}: {rate:,.0f} texts/s", ours / rate)
            for name, rate in rivals.items()
        ),
        Measurement(f"Ranking {len(german):,} German turns of DailyDialog", f"{foreign:,.0f} texts/s"),
        Measurement("Ranking one new text", f"{one * 1000:.1f} ms"),
        Measurement(f"Refitting on {REFIT_LABELS:,} labels, already encoded", f"{refit:.1f} s"),
    ]


def _pipeline_rates(texts: list[str]) -> dict[str, float]:
    """Its classifier layer is untrained, which makes no difference to its speed."""
    from transformers import pipeline

    logging.getLogger("transformers").setLevel(logging.ERROR)
    classify = pipeline("text-classification", SAME_SIZE_NETWORK, device="cpu", top_k=None, truncation=True)
    by_length = sorted(texts, key=len)
    return {
        "transformers pipeline": len(texts) / time_call(lambda: classify(texts), repeats=2),
        "transformers pipeline, sorted batches of 32": len(texts)
        / time_call(lambda: classify(by_length, batch_size=32), repeats=2),
    }


def _tf_idf_rate(train_texts: list[str], labels: list[str], texts: list[str]) -> float:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    model = make_pipeline(TfidfVectorizer(), LogisticRegression(max_iter=300)).fit(train_texts, labels)
    return len(texts) / time_call(lambda: model.predict_proba(texts))
