"""The options of the analysis commands, and the votes that they describe."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from emolabel_scripts.options import LabelsOption, SchemeOption, chosen_scheme

if TYPE_CHECKING:
    import pandas as pd

    from emolabel_models.votes.votes import Votes

SeedsOption = Annotated[
    str | None,
    typer.Option("--seeds", metavar="FILE", help="Items whose label is known: a table of item and label."),
]
GoldOption = Annotated[
    str | None,
    typer.Option("--gold", metavar="FILE", help="Gold labels: a table of item and label, a column or an annotator."),
]


def _option(metavar: str | None, meaning: str) -> object:
    return typer.Option(metavar=metavar, help=meaning, rich_help_panel="Reading the file")


@dataclass(frozen=True)
class Reading:
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE", help="Label Studio exports, tables of votes, or a study file."),
    ]
    scheme: SchemeOption = None
    labels: LabelsOption = None
    question: Annotated[str | None, _option("NAME", "The control that holds the answer, or several scales: A,B.")] = (
        None
    )
    item: Annotated[str | None, _option("COLUMN", "What identifies an item.")] = None
    annotator: Annotated[
        str | None, _option("COLUMN", "Who voted. For a wide table, its annotators' columns: A,B,C.")
    ] = None
    label: Annotated[str | None, _option("COLUMN", "What they chose, or the columns of emotions or scales: A,B,C.")] = (
        None
    )
    collapse: Annotated[
        Literal["petals", "polarity"] | None,
        _option(None, "Reduce labels to the wheel's eight petals, or to positive, negative and neutral."),
    ] = None

    def votes(self, *, seeds: str | None = None, gold: str | None = None) -> Votes:
        from emolabel_models import read_votes

        return read_votes(self.sources(), seeds=seeds, gold=gold, **self.options())

    def sources(self) -> list[Path | pd.DataFrame]:
        """The files, with each study pulled."""
        return [_study_or_path(path) for path in self.files]

    def options(self) -> dict[str, Any]:
        """The rest, as the library's functions take it."""
        named = {name: getattr(self, name) for name in ("question", "item", "annotator", "label", "collapse")}
        return named | {"scheme": chosen_scheme(self.scheme, self.labels)}


def is_study(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


def _study_or_path(path: Path) -> Path | pd.DataFrame:
    if not is_study(path):
        return path
    from emolabel_backend.studies.pull import study_annotations

    return study_annotations(path)
