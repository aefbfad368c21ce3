"""Measure every ranker beside its peers, and rewrite the tables in docs/rankers.md and docs/model-card.md.

Usage: python -m benchmarks.quality DATA. DATA/labelled/NAME holds train.csv and test.csv for each set, and
DATA/xed holds that corpus as published.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import typer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from emolabel_config.schemes import Scheme, scheme_from_labels
from emolabel_config.wheel import PETALS
from emolabel_models.encoders import load_model
from emolabel_models.encoders.multilingual import MULTILINGUAL
from emolabel_models.evaluation.metrics import Scoring
from emolabel_models.rankers import RANKER_NAMES, Examples, Ranker, RankerSpec, best_first, fit_ranker, ranker_class
from emolabel_models.rankers.conformal import covering_lengths
from emolabel_models.rankers.examples import Floats
from emolabel_models.rankers.labelled import read_labelled
from emolabel_models.tables import read_table
from training.corpora import Example, read_xed_translations

DOCS = Path(__file__).parents[2] / "docs"
# As many of a project's texts as the backend adapts to.
PROJECT_TEXTS = 1_000
FEW = 100
# How many of each set's training rows to learn from.
SIZES = {"brighter-en": (0, FEW, 688), "enisear": (0, FEW, 400)}
FROZEN_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
COVERAGE, COVERAGE_LABELS, COVERAGE_DRAWS = 0.95, (100, 300), 10
PEER_C = 10
CONFIDENCE_BINS = 10

type Row = list[str]


class Corpus(NamedTuple):
    name: str
    scheme: Scheme
    training: Examples
    test: Examples

    def fitted(self, spec: RankerSpec, labelled: Examples | int = 0) -> Ranker:
        """As the backend fits a ranker, with the test texts as the project's tasks."""
        examples = self.training.select(slice(labelled)) if isinstance(labelled, int) else labelled
        return fit_ranker(spec, self.scheme, examples, self.test.texts[:PROJECT_TEXTS])

    def scores(self, spec: RankerSpec, size: int) -> Floats | None:
        kind = ranker_class(spec.model)
        applies = kind.learns_from_labels if size else not kind.needs_labels
        return self.fitted(spec, size).label_scores(self.test.texts) if applies else None

    def peer_scores(self, features: Callable[[], object], size: int) -> Floats | None:
        if not size:
            return None
        peer = make_pipeline(features(), LogisticRegression(alpha=1 / PEER_C, max_iter=1000))
        peer.fit(self.training.texts[:size], self.training.targets[:size])
        scores = np.zeros((len(self.test), len(self.scheme.names)))
        scores[:, peer.classes_] = peer.predict_proba(self.test.texts)
        return scores

    def figures(self, scores: Floats | None) -> str:
        if scores is None:
            return ""
        scoring = Scoring(self.scheme.names, best_first(scores), self.test.targets)
        return f"{scoring.macro_f1():.2f} / {scoring.misses(self.scheme.shortlist_size) / len(self.test):.1%}"

    def calibration_error(self, scores: Floats) -> str:
        confidence, right = scores.max(axis=1), scores.argmax(axis=1) == self.test.targets
        gaps = np.bincount((confidence * CONFIDENCE_BINS).astype(int), confidence - right)
        return f"{np.abs(gaps).sum() / len(self.test):.2f}"

    def declined(self) -> str:
        return f"{1 - fit_ranker(RankerSpec(), self.scheme).readable(self.test.texts).mean():.1%}"


def read_corpus(data: Path, name: str) -> Corpus:
    folder = data / "labelled" / name
    scheme = scheme_from_labels(sorted(set(read_table(folder / "train.csv")["label"])))
    return Corpus(
        name, scheme, *(read_labelled(folder / part, scheme).examples() for part in ("train.csv", "test.csv"))
    )


def single_labels(scheme: Scheme, examples: Sequence[Example]) -> Examples:
    labels = {example.text: example.labels[0] for example in examples if len(example.labels) == 1}
    return Examples.collect(scheme, labels.keys(), labels.values())


def quality_table(corpus: Corpus) -> list[Row]:
    frozen = partial(FunctionTransformer, lambda texts: load_model(FROZEN_ENCODER).encoder.encode(texts))
    contenders = {f"`{name}`": partial(corpus.scores, RankerSpec(model=name)) for name in RANKER_NAMES} | {
        "TF-IDF, logistic regression": partial(corpus.peer_scores, TfidfVectorizer),
        "Frozen MiniLM, logistic regression": partial(corpus.peer_scores, frozen),
    }
    rows = [[corpus.name, *(f"{size:,} labels" for size in SIZES[corpus.name])]]
    for title, scores_of in contenders.items():
        rows.append([title, *(corpus.figures(scores_of(size)) for size in SIZES[corpus.name])])
        print(*rows[-1], sep=" | ", flush=True)
    return rows


def coverage_row(corpus: Corpus, size: int) -> Row:
    """Labels are drawn from the test file, as a project's are from its own tasks, and its other rows are scored."""
    reached, mean_lengths = [], []
    for seed in range(COVERAGE_DRAWS):
        rows = np.random.default_rng(seed).permutation(len(corpus.test))
        ranker = corpus.fitted(RankerSpec(coverage=COVERAGE), corpus.test.select(rows[:size]))
        test = corpus.test.select(rows[size:])
        scores = ranker.label_scores(test.texts)
        lengths = covering_lengths(ranker, scores, COVERAGE)
        reached.append(1 - Scoring(corpus.scheme.names, best_first(scores), test.targets).misses(lengths) / len(test))
        mean_lengths.append(lengths.mean())
    spread = f"{min(reached):.1%} to {max(reached):.1%}"
    length = f"{np.mean(mean_lengths):.1f} of {len(corpus.scheme.names)}"
    return [corpus.name, str(size), f"{np.mean(reached):.1%}", spread, length]


def calibration_row(corpus: Corpus) -> Row:
    rankers = [fit_ranker(RankerSpec(), corpus.scheme), *(corpus.fitted(RankerSpec(), size) for size in (0, FEW))]
    scores = [ranker.label_scores(corpus.test.texts) for ranker in rankers]
    return [corpus.name, *map(corpus.calibration_error, scores), corpus.figures(scores[0]), corpus.declined()]


def language_row(corpus: Corpus) -> Row:
    figures = [corpus.figures(corpus.scores(RankerSpec(encoder=MULTILINGUAL), size)) for size in (0, FEW)]
    return [corpus.name, f"{corpus.scheme.shortlist_size} of {len(corpus.scheme.names)}", *figures, corpus.declined()]


def write_tables(page: str, section: str, *tables: list[Row]) -> None:
    """Replace what stands between the section's two markers."""
    markdown = "\n\n".join(
        "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))
        for header, *body in tables
    )
    between = re.compile(f"(?<=<!-- {section} -->).*(?=<!-- /{section} -->)", re.DOTALL)
    (DOCS / page).write_text(between.sub(f"\n{markdown}\n", (DOCS / page).read_text("utf-8")), "utf-8")


def main(data: Path) -> None:
    english = [read_corpus(data, name) for name in SIZES]
    write_tables("rankers.md", "quality", *map(quality_table, english))

    header = ["Set", "Labels", "Mean coverage", "Range", "Mean length"]
    rows = [coverage_row(corpus, size) for corpus in english for size in COVERAGE_LABELS]
    write_tables("rankers.md", "coverage", [header, *rows])

    header = ["Set", "Unadapted", "Adapted", f"{FEW} labels", "Unadapted macro-F1 / misses", "Declined"]
    rows = [calibration_row(corpus) for corpus in english]
    write_tables("model-card.md", "calibration", [header, *rows])

    foreign, petals = [read_corpus(data, "deisear")._replace(name="German (deISEAR)")], scheme_from_labels(PETALS)
    for language, examples in read_xed_translations(data).items():
        single = single_labels(petals, examples).shuffled()
        parts = [single.select(slice(FEW)), single.select(slice(FEW, FEW + PROJECT_TEXTS))]
        foreign.append(Corpus(f"{language} (XED)", petals, *parts))
    header = ["Set", "Shortlist", "0 labels", f"{FEW} labels", "Declined by the English model"]
    write_tables("model-card.md", "languages", [header, *map(language_row, foreign)])


if __name__ == "__main__":
    typer.run(main)
