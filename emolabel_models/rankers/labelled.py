"""Reading labelled texts, to train or to evaluate on."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import Scheme
from emolabel_models.phrases import listed
from emolabel_models.rankers.examples import Examples, clean_texts
from emolabel_models.tables import TEXT_COLUMNS, find_column, read_table

Table = str | Path | pd.DataFrame

_LABEL_COLUMNS = ("label", "labels", "emotion", "gold", "gold label", "class", "category")
_ROWS_SHOWN, _LABELS_SHOWN, _CHARACTERS_SHOWN = 8, 10, 40


@dataclass(frozen=True)
class Labelled:
    """A label, as the scheme spells it, or None for each text."""

    scheme: Scheme
    texts: list[str]
    labels: list[str | None]

    def examples(self) -> Examples:
        return Examples.collect(self.scheme, self.texts, self.labels)

    @property
    def set_aside(self) -> int:
        """How many rows lack a text or a label."""
        return sum(not (text and label) for text, label in zip(self.texts, self.labels, strict=True))


def read_labelled(
    source: Table,
    scheme: Scheme,
    text_column: str | None = None,
    label_column: str | None = None,
    *,
    second: bool = False,
) -> Labelled:
    """Read a file or a frame with `text` and `label` columns. A label outside the scheme is an error.

    Where `text_column` was named for another file, this `second` one may call its column text all the same.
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
    wordings = pd.Series(clean_texts(label_cells), table.index)
    names = in_scheme(wordings, scheme, name, "Correct them, or name your labels with --scheme or --labels.")
    labelled = Labelled(scheme, clean_texts(text_cells), [label or None for label in names.tolist()])
    if labelled.set_aside == len(table):
        raise EmoLabelError(f"{name} has no row with both a text and a label. Fill in some labels.")
    return labelled


def in_scheme(wordings: pd.Series[str], scheme: Scheme, source: str, fix: str) -> pd.Series[str]:
    """Labels in the scheme's own spelling, and "" for a blank. Any other is an error that lists its rows."""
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
