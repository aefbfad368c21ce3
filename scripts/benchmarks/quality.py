"""Measure every ranker beside its peers, and rewrite the tables in docs/rankers.md and docs/model-card.md.

Usage: python -m benchmarks.quality DATA [TABLE...]. DATA/labelled/NAME holds train.csv and test.csv for each set.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, NamedTuple

import numpy as np
import typer

from benchmarks.peers import PEERS, Peer
from benchmarks.simulated_project import SimulatedProject
from emolabel_backend.backend import Backend
from emolabel_backend.settings import Settings
from emolabel_backend.web.app import create_app
from emolabel_config.question import Question
from emolabel_config.schemes import Scheme, scheme_from_labels
from emolabel_models.rankers import (
    RANKER_NAMES,
    Examples,
    Misses,
    Ranker,
    RankerSpec,
    fit_ranker,
    rank_texts,
    ranker_class,
    save_ranker,
    with_context,
)
from emolabel_models.rankers.own_words import CONTEXT_MARK
from emolabel_models.tables import read_table

DOCS = Path(__file__).parents[2] / "docs"
ENGLISH = ("brighter-en", "enisear", "dailydialog-en", "smile")
FOREIGN = ("deisear", "dailydialog-de", "dailydialog-zh")
# As many of a project's texts as the backend adapts to.
PROJECT_TEXTS = 1_000
FEW = 100
COVERAGE, COVERAGE_DRAWS = 0.95, 10
CONFIDENCE_BINS = 10
PREAMBLE = " ".join(f"Order {number} was placed through the web shop and sent by post." for number in range(1000, 1020))
FORMS: dict[str, Callable[[str], str]] = {
    "Plain": str,
    "As HTML": lambda text: (
        f"<html><head><style>p {{margin: 0}}</style></head><body><p>{escape(text)}</p></body></html>"
    ),
    "Above a quoted reply": lambda text: f"{text}\n\nOn 2 March, Support wrote:\n> Thank you! Have a wonderful day!",
    "After 20 sentences about orders": lambda text: f"{PREAMBLE} {text}",
}

type Row = list[str]


class Corpus(NamedTuple):
    name: str
    scheme: Scheme
    training: Examples
    test: Examples

    @property
    def emotional(self) -> Examples:
        return self.test.select(np.isin(self.scheme.names, self.scheme.emotions)[self.test.targets])

    def fitted(self, spec: RankerSpec, labelled: Examples | int = 0) -> Ranker:
        """As the backend fits a ranker, with the test texts as the project's tasks."""
        examples = self.training.select(slice(labelled)) if isinstance(labelled, int) else labelled
        return fit_ranker(spec, self.scheme, examples, self.test.texts[:PROJECT_TEXTS])

    def served(self, ranker: Ranker, texts: list[str]) -> list[list[str]]:
        """The shortlists that a backend with this ranker gives Label Studio."""
        parts = [text.partition(CONTEXT_MARK) for text in texts]
        project = SimulatedProject(Question.for_scheme(self.scheme).render(context=any(part[2] for part in parts)))
        request = project.predict(*(text for text, _, _ in parts))
        for task, (_, _, context) in zip(request["tasks"], parts, strict=True):
            task["data"]["context"] = context
        with TemporaryDirectory() as folder:
            save_ranker(ranker, folder)
            app = create_app(Backend.for_serving(Settings(data_dir=Path(folder, "state"), model=folder)))
            results = app.test_client().post("/predict", json=request).get_json()["results"]
        return [[entry["value"]["choices"][0] for entry in each["result"]] for each in results]

    def misses(self, model: str | Peer, size: int) -> float:
        tested, names = self.emotional, self.scheme.names
        if isinstance(model, str):
            shortlists = self.served(self.fitted(RankerSpec(model=model), size), tested.texts)
        else:
            scores = model(self.training.select(slice(size)), tested.texts, len(names))
            orders = (
                [names[place] for place in np.argsort(-row) if names[place] in self.scheme.emotions] for row in scores
            )
            shortlists = [order[: self.scheme.shortlist_size] for order in orders]
        missed = [names[gold] not in shown for gold, shown in zip(tested.targets, shortlists, strict=True)]
        return Misses.of(np.array(missed), tested.targets, tested.weights).share


def read_corpus(data: Path, name: str, context: bool = False) -> Corpus:
    tables = [read_table(data / "labelled" / name / part) for part in ("train.csv", "test.csv")]
    scheme = scheme_from_labels(sorted(set(tables[0]["label"])))
    for table in tables if context and "context" in tables[0] else ():
        table["text"] = list(map(with_context, table["text"], table["context"], strict=True))
    return Corpus(name, scheme, *(Examples.collect(scheme, table["text"], table["label"]) for table in tables))


def misses_rows(title: str, model: str | Peer, corpora: list[Corpus]) -> Iterator[Row]:
    kind = ranker_class(model) if isinstance(model, str) else None
    for size in [0] * bool(kind and not kind.needs_labels) + [FEW] * (not kind or kind.learns_from_labels):
        shares = [corpus.misses(model, size) for corpus in corpora]
        yield [title, str(size), *(f"{share:.1%}" for share in (*shares, np.mean(shares)))]


def misses_table(data: Path, sets: tuple[str, ...], models: dict[str, str | Peer]) -> Iterator[Row]:
    yield ["Ranker", "Labels", *sets, "Mean"]
    yield from misses_rows("`default`, with `context`", "default", [read_corpus(data, name, True) for name in sets])
    corpora = [read_corpus(data, name) for name in sets]
    for title, model in models.items():
        yield from misses_rows(title, model, corpora)


def forms_table(data: Path) -> Iterator[Row]:
    corpus = read_corpus(data, "smile")
    ranker, tested = corpus.fitted(RankerSpec()), corpus.emotional
    yield ["Form", "First label right"]
    for title, form in FORMS.items():
        firsts = [shown[0] if shown else "" for shown in corpus.served(ranker, list(map(form, tested.texts)))]
        yield [title, f"{np.mean(np.take(corpus.scheme.names, tested.targets) == firsts):.1%}"]


def coverage_table(data: Path) -> Iterator[Row]:
    """Labels are drawn from the test file, as a project's are from its own tasks, and its other rows are scored."""
    yield ["Set", "Mean coverage", "Range", "Mean length"]
    for corpus in (read_corpus(data, name) for name in ENGLISH[:2]):
        reached, lengths = [], []
        for seed in range(COVERAGE_DRAWS):
            rows = np.random.default_rng(seed).permutation(len(corpus.test))
            ranker, test = (
                corpus.fitted(RankerSpec(coverage=COVERAGE), corpus.test.select(rows[:FEW])),
                corpus.test.select(rows[FEW:]),
            )
            lists = [each.shortlist for each in rank_texts(ranker, test.texts, coverage=COVERAGE) if each]
            pairs = zip(np.take(corpus.scheme.names, test.targets), lists, strict=True)
            reached.append(np.mean([gold in (*shown, corpus.scheme.neutral) for gold, shown in pairs]))
            lengths.append(np.mean(list(map(len, lists))))
        spread, length = f"{min(reached):.1%} to {max(reached):.1%}", f"{np.mean(lengths):.1f}"
        yield [corpus.name, f"{np.mean(reached):.1%}", spread, f"{length} of {len(corpus.scheme.emotions)}"]


def calibration_table(data: Path) -> Iterator[Row]:
    yield ["Set", "Unadapted", "Adapted", f"{FEW} labels"]
    for corpus in (read_corpus(data, name) for name in ENGLISH):
        rankers = [fit_ranker(RankerSpec(), corpus.scheme), *(corpus.fitted(RankerSpec(), size) for size in (0, FEW))]
        yield [corpus.name, *(calibration_error(ranker, corpus.test) for ranker in rankers)]


def calibration_error(ranker: Ranker, test: Examples) -> str:
    scores = ranker.label_scores(test.texts)
    confidence, right = scores.max(axis=1), scores.argmax(axis=1) == test.targets
    gaps = np.bincount((confidence * CONFIDENCE_BINS).astype(int), confidence - right)
    return f"{np.abs(gaps).sum() / len(test):.2f}"


TABLES: dict[str, tuple[str, Callable[[Path], Iterator[Row]]]] = {
    "quality": ("rankers.md", partial(misses_table, sets=ENGLISH, models={f"`{n}`": n for n in RANKER_NAMES} | PEERS)),
    "coverage": ("rankers.md", coverage_table),
    "forms": ("model-card.md", forms_table),
    "calibration": ("model-card.md", calibration_table),
    "languages": ("model-card.md", partial(misses_table, sets=FOREIGN, models={"`default`": "default"})),
}


def write_rows(page: str, name: str, rows: Iterator[Row]) -> None:
    """Print a table as it is measured, and put it between its marks on a page of the docs."""
    lines = []
    for row in rows:
        lines.append(f"| {' | '.join(row)} |")
        print(lines[-1], flush=True)
    lines.insert(1, "|" + " --- |" * len(row))
    between = re.compile(f"(?<=<!-- {name} -->).*(?=<!-- /{name} -->)", re.DOTALL)
    (DOCS / page).write_text(between.sub("\n".join(["", *lines, ""]), (DOCS / page).read_text("utf-8")), "utf-8")


def main(data: Path, tables: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    for name in tables or TABLES:
        page, measure = TABLES[name]
        write_rows(page, name, measure(data))


if __name__ == "__main__":
    typer.run(main)
