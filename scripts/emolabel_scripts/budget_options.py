"""Options that `next`, `label` and `shares` share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from emolabel_scripts.analysis_options import Reading
from emolabel_scripts.ranker_options import ModelOption, TextColumnOption

_VOTES_HELP = "Label Studio exports, tables of votes, or a study file."

TextsArgument = Annotated[
    Path, typer.Argument(metavar="TEXTS", help="The whole corpus: CSV, TSV, JSON Lines, xlsx or plain lines.")
]
RandomOption = Annotated[
    bool, typer.Option("--random", help="Vouch that all the voted items were drawn at random, though none is marked.")
]


@dataclass(frozen=True)
class NamedVotes(Reading):
    files: Annotated[list[Path], typer.Option("--votes", metavar="VOTES", help=f"{_VOTES_HELP} Repeat for several.")]


@dataclass(frozen=True)
class AnyVotes(Reading):
    files: Annotated[list[Path], typer.Argument(metavar="[VOTES]", help=_VOTES_HELP, default_factory=list)]


@dataclass(frozen=True)
class Guessing:
    model: ModelOption = "default"
    text_column: TextColumnOption = None
    id_column: Annotated[
        str | None,
        typer.Option(
            "--id-column", metavar="NAME", help="The texts' ids, as the votes have them.", rich_help_panel="Columns"
        ),
    ] = None
