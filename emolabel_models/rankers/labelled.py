"""Files of labelled texts: `read_labelled` reads one, and `train` is the function behind `emolabel train`."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from emolabel_config.answer import join_labels
from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import Scheme, SchemeLike
from emolabel_models.phrases import listed
from emolabel_models.rankers.base import Ranker
from emolabel_models.rankers.examples import Examples, answer_in, clean_texts
from emolabel_models.rankers.model_file import save_ranker
from emolabel_models.rankers.spec import checked_specs, fit_ranker, make_ranker
from emolabel_models.tables import TEXT_COLUMNS, find_column, read_table

Table = str | Path | pd.DataFrame

_LABEL_COLUMNS = ("label", "labels", "emotion", "gold", "gold label", "class", "category")
_ROWS_SHOWN, _LABELS_SHOWN, _CHARACTERS_SHOWN = 8, 10, 40
# Any will do: the held-out scores that a fit keeps for one coverage serve all.
_COVERAGE = 0.95


@dataclass(frozen=True)
class Labelled:
    """For each text its answer, spelt with the scheme's labels, or None."""

    scheme: Scheme
    texts: list[str]
    labels: list[str | None]

    def examples(self) -> Examples:
        return Examples.collect(self.scheme, self.texts, self.labels)

    @property
    def set_aside(self) -> int:
        """How many rows lack a text or a label."""
        return sum(not (text and label) for text, label in zip(self.texts, self.labels, strict=True))


def train(
    labelled: Table,
    output: str | Path | None = None,
    *,
    model: str | Path = "default",
    scheme: SchemeLike | None = None,
    text_column: str | None = None,
    label_column: str | None = None,
    **options: object,
) -> Ranker:
    """Fit a ranker on labelled texts. It comes ready for `coverage=`.

    Args:
        labelled: A file or a DataFrame. Rows without a label only show what the corpus is like.
        output: A folder to save the ranker in.
        model: A ranker's name.
        scheme: The labels to rank. By default, `ekman`.
        text_column: The texts' column, if it is not found by its name.
        label_column: The labels' column, likewise.
        **options: The ranker's options, as `RankerSpec` lists them.
    """
    (spec,) = checked_specs([model], _COVERAGE, options)
    if output is not None and Path(output).is_file():
        raise EmoLabelError(f"{output} is a file. Name a folder to save the model in.")
    scheme = make_ranker(model, scheme).scheme
    ranker = fit_ranker(spec, scheme, read_labelled(labelled, scheme, text_column, label_column).examples())
    if output is not None:
        save_ranker(ranker, output)
    return ranker


def read_labelled(
    source: Table,
    scheme: Scheme,
    text_column: str | None = None,
    label_column: str | None = None,
    *,
    second: bool = False,
) -> Labelled:
    """Read texts and their answers, such as `emolabel consensus` writes. A label outside the scheme is an error.

    Args:
        source: A file or a DataFrame.
        scheme: The labels that may occur.
        text_column: The texts' column, if it is not found by its name.
        label_column: The labels' column, likewise.
        second: `text_column` was named for another file, so this one may call its column text all the same.
    """
    texts = (text_column, *["text"] * second) if text_column else TEXT_COLUMNS
    labels = (label_column,) if label_column else _LABEL_COLUMNS
    table = source if isinstance(source, pd.DataFrame) else read_table(source, (*texts, *labels))
    name = table.attrs.get("source", "The table")
    if {"annotations", "data"} <= set(table.columns):
        raise EmoLabelError(
            f"{name} is a Label Studio export. Make labelled texts of it with emolabel consensus FILE -o OUT.csv."
        )
    text_cells = table[find_column(table, texts[0], texts[1:], "--text-column")]
    label_cells = table[find_column(table, labels[0], labels[1:], "--label-column")]
    cells = pd.Series(clean_texts(label_cells), table.index, object)
    named = {cell: list(answer_in(cell, scheme) or ()) for cell in cells.unique()}
    each_label = cells.map(named).explode().dropna()
    in_scheme(each_label, scheme, name, "Correct them, or name your labels with --scheme or --labels.")
    labelled = Labelled(scheme, clean_texts(text_cells), [join_labels(named[cell]) or None for cell in cells])
    if labelled.set_aside == len(table):
        raise EmoLabelError(f"{name} has no row with both a text and a label. Fill in some labels.")
    return labelled


def in_scheme(wordings: pd.Series[str], scheme: Scheme, source: str, fix: str) -> pd.Series[str]:
    """Labels in the scheme's own spelling, and "" for a blank. Any other is an error that lists its rows.

    Args:
        wordings: One label in each cell, indexed by its row in the file.
        scheme: The labels that may occur.
        source: What the error calls the file.
        fix: The error's last sentence.
    """
    names = {wording: scheme.find(wording) if wording.strip() else "" for wording in wordings.unique()}
    if not (outside := [wording for wording, name in names.items() if name is None]):
        return wordings.map(names)

    def with_rows(wording: str) -> str:
        rows = wordings.index[wordings == wording]
        return f'"{wording[:_CHARACTERS_SHOWN]}" in row{"s" * (len(rows) > 1)} {listed(rows, _ROWS_SHOWN)}'

    faults = [with_rows(wording) for wording in outside[:_LABELS_SHOWN]]
    if len(outside) > _LABELS_SHOWN:
        faults.append(f"{len(outside) - _LABELS_SHOWN:,} other labels")
    raise EmoLabelError(
        f"{source} has labels outside the {scheme.name} scheme ({', '.join(scheme.names)}): {'; '.join(faults)}. {fix}"
    )
