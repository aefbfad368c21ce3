"""Measure every ranker beside its peers, and rewrite the tables in docs/rankers.md.

Usage: python -m benchmarks.quality DATA, where DATA/labelled/NAME holds train.csv and test.csv for each set.
"""

import argparse
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from emolabel_config.schemes import Scheme, scheme_from_labels
from emolabel_models.encoders import load_model
from emolabel_models.evaluation.metrics import Scoring
from emolabel_models.rankers import RANKER_NAMES, Examples, fit_with_coverage, make_ranker, ranker_class
from emolabel_models.rankers.conformal import covering_lengths
from emolabel_models.rankers.examples import Floats
from emolabel_models.rankers.labelled import read_labelled
from emolabel_models.rankers.shortlists import best_first
from emolabel_models.tables import read_table

PAGE = Path(__file__).parents[2] / "docs" / "rankers.md"
# How many of each set's training rows to learn from.
SIZES = {"goemotions-ekman": (0, 100, 3_000, 39_555), "brighter-en": (0, 100, 688), "enisear": (0, 100, 400)}
FROZEN_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
COVERAGE, COVERAGE_LABELS, COVERAGE_DRAWS = 0.95, (100, 300), 10
PEER_C = 10

Rows = list[list[str]]


class Corpus:
    def __init__(self, folder: Path) -> None:
        self.name = folder.name
        self.scheme: Scheme = scheme_from_labels(sorted(set(read_table(folder / "train.csv")["label"])))
        self.training = read_labelled(folder / "train.csv", self.scheme).examples()
        self.test = read_labelled(folder / "test.csv", self.scheme).examples()
        self.unlabelled = Examples.collect(self.scheme, self.test.texts)


def ranker_scores(name: str, corpus: Corpus, size: int) -> Floats | None:
    """As `suggest` does it: the ranker sees the test texts, without their labels."""
    kind = ranker_class(name)
    if (kind.needs_labels and not size) or (size and not kind.learns_from_labels):
        return None
    ranker = kind(corpus.scheme).fit_examples(corpus.training.select(slice(size)) + corpus.unlabelled)
    return ranker.label_scores(corpus.test.texts)


def peer_scores(features: Callable[[], object], corpus: Corpus, size: int) -> Floats | None:
    if not size:
        return None
    peer: Pipeline = make_pipeline(features(), LogisticRegression(C=PEER_C, max_iter=1000))
    peer.fit(corpus.training.texts[:size], corpus.training.targets[:size])
    scores = np.zeros((len(corpus.test), len(corpus.scheme.names)))
    scores[:, peer.classes_] = peer.predict_proba(corpus.test.texts)
    return scores


def frozen_embeddings(texts: list[str]) -> Floats:
    return load_model(FROZEN_ENCODER).encoder.encode(texts)


def quality_table(corpus: Corpus) -> Rows:
    contenders = {f"`{name}`": partial(ranker_scores, name) for name in RANKER_NAMES} | {
        "TF-IDF, logistic regression": partial(peer_scores, TfidfVectorizer),
        "Frozen MiniLM, logistic regression": partial(peer_scores, partial(FunctionTransformer, frozen_embeddings)),
    }
    rows = [[corpus.name, *(f"n = {size:,}" for size in SIZES[corpus.name])]]
    for title, scores_of in contenders.items():
        rows.append([title, *(figures(corpus, scores_of(corpus, size)) for size in SIZES[corpus.name])])
        print(*rows[-1], sep=" | ", flush=True)
    return rows


def figures(corpus: Corpus, scores: Floats | None) -> str:
    if scores is None:
        return ""
    scoring = Scoring(corpus.scheme.names, best_first(scores), corpus.test.targets)
    return f"{scoring.macro_f1():.2f} / {scoring.misses(corpus.scheme.shortlist_size) / len(corpus.test):.1%}"


def coverage_rows(corpus: Corpus, source: str) -> Iterator[list[str]]:
    """Labels are drawn from train.csv, or from test.csv, in which case its other rows are the test."""
    pool = corpus.test if source == "test.csv" else corpus.training
    for size in COVERAGE_LABELS:
        reached, mean_lengths = [], []
        for seed in range(COVERAGE_DRAWS):
            rows = np.random.default_rng(seed).permutation(len(pool))
            test = pool.select(rows[size:]) if pool is corpus.test else corpus.test
            ranker = fit_with_coverage(
                make_ranker("default", corpus.scheme), pool.select(rows[:size]) + corpus.unlabelled
            )
            scores = ranker.label_scores(test.texts)
            lengths = covering_lengths(ranker, scores, COVERAGE)
            misses = Scoring(corpus.scheme.names, best_first(scores), test.targets).misses(lengths)
            reached.append(1 - misses / len(test))
            mean_lengths.append(lengths.mean())
        spread = f"{min(reached):.1%} to {max(reached):.1%}"
        length = f"{np.mean(mean_lengths):.1f} of {len(corpus.scheme.names)}"
        yield [corpus.name, f"{size} from {source}", f"{np.mean(reached):.1%}", spread, length]


def write_tables(section: str, tables: list[Rows]) -> None:
    """Replace what stands between the section's two markers."""
    markdown = "\n\n".join(
        "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))
        for header, *body in tables
    )
    between = re.compile(f"(?<=<!-- {section} -->).*(?=<!-- /{section} -->)", re.DOTALL)
    PAGE.write_text(between.sub(f"\n{markdown}\n", PAGE.read_text(encoding="utf-8")), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    corpora = [Corpus(data / "labelled" / name) for name in SIZES]
    write_tables("quality", [quality_table(corpus) for corpus in corpora])
    header = ["Set", "Labels", "Mean coverage", "Range", "Mean length"]
    rows = [row for source in ("test.csv", "train.csv") for each in corpora for row in coverage_rows(each, source)]
    write_tables("coverage", [[header, *rows]])


if __name__ == "__main__":
    main()
