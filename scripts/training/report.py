"""Print the model card's tables: ``python -m training.report DATA``.

DATA also holds ``labelled/NAME/train.csv`` and ``test.csv``, with text and label columns.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import typer
from sklearn.metrics import f1_score

from emolabel_config.schemes import Scheme, get_scheme, scheme_from_labels
from emolabel_config.wheel import PETALS
from emolabel_models.encoders.bundle import MULTILINGUAL
from emolabel_models.rankers.default import DefaultRanker
from emolabel_models.rankers.examples import Examples
from emolabel_models.rankers.shortlists import best_first
from emolabel_models.tables import read_table
from training.corpora import Example, read_goemotions, read_xed_translations

ENGLISH_SETS = ("goemotions-ekman", "brighter-en", "enisear")
FEW = 100
XED_TEST_TEXTS = 1000
CONFIDENCE_BINS = 10

Row = Sequence[str]


def main(data: Path) -> None:
    """Measure calibration, the fine labels, other languages and the language guard."""
    english = {name: _labelled_set(data, name) for name in ENGLISH_SETS}
    goemotions = get_scheme("goemotions")
    fine = [_single_labels(goemotions, read_goemotions(data, split)) for split in ("dev", "test")]
    english["GoEmotions, 28 labels"] = goemotions, fine[0], fine[1]
    foreign = {"German (deisear)": _labelled_set(data, "deisear")}
    petals = scheme_from_labels(PETALS)
    for language, examples in read_xed_translations(data).items():
        single = _single_labels(petals, examples)
        order = np.random.default_rng(0).permutation(len(single))
        train, test = single.select(order[:FEW]), single.select(order[FEW : FEW + XED_TEST_TEXTS])
        foreign[f"{language} (XED)"] = petals, train, test

    header = ["Set", "Shortlist", "No fit", "Unlabelled texts", f"{FEW} labels", "Declined by the English model"]
    _print_table(header, [[name, *_cells(None, *parts)] for name, parts in english.items()])
    _print_table(header, [[name, *_cells(MULTILINGUAL, *parts)] for name, parts in foreign.items()])


def _labelled_set(data: Path, name: str) -> tuple[Scheme, Examples, Examples]:
    tables = [read_table(data / "labelled" / name / f"{split}.csv") for split in ("train", "test")]
    scheme = scheme_from_labels(sorted({label for table in tables for label in table["label"]}))
    train, test = (Examples.collect(scheme, table["text"], table["label"]) for table in tables)
    return scheme, train, test


def _single_labels(scheme: Scheme, examples: Sequence[Example]) -> Examples:
    labels = {example.text: example.labels[0] for example in examples if len(example.labels) == 1}
    return Examples.collect(scheme, labels.keys(), labels.values())


def _cells(encoder: str | None, scheme: Scheme, train: Examples, test: Examples) -> Iterator[str]:
    """The unlabelled texts are the test texts, as when a file is given to ``emolabel suggest``."""
    yield f"{scheme.shortlist_size} of {len(scheme.names)}"
    few = [scheme.names[target] for target in train.targets[:FEW]]
    for texts, labels in [([], []), (test.texts, []), (train.texts[:FEW] + test.texts, few)]:
        ranker = DefaultRanker(scheme, encoder).fit(texts, labels + [None] * (len(texts) - len(labels)))
        scores = ranker.label_scores(test.texts)
        hits = best_first(scores) == test.targets[:, None]
        f1 = f1_score(test.targets, scores.argmax(axis=1), average="macro")
        misses = 1 - hits[:, : scheme.shortlist_size].any(axis=1).mean()
        confidence = scores.max(axis=1)
        gaps = np.bincount((confidence * CONFIDENCE_BINS).astype(int), confidence - hits[:, 0])
        yield f"{f1:.3f} / {misses:.1%} / {np.abs(gaps).sum() / len(test):.2f}"
    yield f"{1 - DefaultRanker(scheme).readable(test.texts).mean():.1%}"


def _print_table(header: Row, rows: Sequence[Row]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")
    print()


if __name__ == "__main__":
    typer.run(main)
