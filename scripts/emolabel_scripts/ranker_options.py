"""Options that the commands which build a ranker share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from emolabel_config.errors import EmoLabelError
from emolabel_scripts.options import LabelsOption, SchemeOption, chosen_scheme

MODEL_HELP = (
    "default, pre-we, pre-we-ultradense, pre-we-vsm, pre-ml, count-word-emo, emo-lexicon, naive-bayes, mlp, "
    "frequencies, column:NAME (a column of labels from elsewhere), default+column:NAME, "
    "or a folder from emolabel train."
)
_COLUMNS, _RANKER = "Columns", "Options of particular rankers"

LabelledArgument = Annotated[
    Path,
    typer.Argument(
        metavar="LABELLED",
        help="CSV, TSV, JSON Lines or xlsx, with texts and a label column or a column for each emotion.",
    ),
]
ModelOption = Annotated[str, typer.Option("--model", metavar="NAME|FOLDER", help=MODEL_HELP)]
TopOption = Annotated[
    int | None,
    typer.Option("--top", metavar="K", help="The shortlist's length. Half the emotions by default."),
]
CoverageOption = Annotated[
    float | None,
    typer.Option(
        "--coverage",
        metavar="0.95",
        help="List as many labels as it takes to hold the right one this often. Needs labels.",
    ),
]
EncoderOption = Annotated[
    str | None,
    typer.Option(
        "--encoder",
        metavar="NAME|FOLDER",
        help="default: a copy of the multilingual model, or another sentence-transformers model.",
        rich_help_panel=_RANKER,
    ),
]
TextColumnOption = Annotated[
    str | None, typer.Option("--text-column", metavar="NAME", help="The texts' column.", rich_help_panel=_COLUMNS)
]
TrainOption = Annotated[
    Path | None, typer.Option("--train", metavar="LABELLED", help="Learn from these labelled texts first.")
]


@dataclass(frozen=True)
class Fitting:
    scheme: SchemeOption = None
    labels: LabelsOption = None
    neutral: Annotated[
        str | None, typer.Option("--neutral", metavar="LABEL", help='Which of your labels says "no emotion".')
    ] = None
    answer: Annotated[
        str | None,
        typer.Option("--answer", metavar="KIND", help="What to predict: one, several or intensities. Default: one."),
    ] = None
    levels: Annotated[
        str | None,
        typer.Option("--levels", metavar="A,B,C", help="The levels of intensities, lowest first. Default: 0 to 3."),
    ] = None
    text_column: TextColumnOption = None
    label_column: Annotated[
        str | None,
        typer.Option("--label-column", metavar="NAME", help="The labels' column.", rich_help_panel=_COLUMNS),
    ] = None
    encoder: EncoderOption = None
    vectors: Annotated[
        str | None,
        typer.Option(
            "--vectors",
            metavar="FILE|NAME|corpus",
            help="pre-we: word vectors from a file, from gensim's downloads, or trained on your texts.",
            rich_help_panel=_RANKER,
        ),
    ] = None
    lexicon: Annotated[
        list[str] | None,
        typer.Option(
            "--lexicon",
            metavar="FILE",
            help="pre-we, count-word-emo, emo-lexicon: NRC's, EmoSenticNet or word,emotion. Repeat to join.",
            rich_help_panel=_RANKER,
        ),
    ] = None
    tune: Annotated[
        bool,
        typer.Option(
            "--tune", help="The SVMs: choose kernel, C and gamma by a 10-fold search.", rich_help_panel=_RANKER
        ),
    ] = False

    @property
    def files(self) -> list[str | None]:
        """What these options may have a ranker read."""
        return [self.vectors, *(self.lexicon or ())]

    def keywords(self) -> dict[str, Any]:
        """As the library's `suggest`, `train` and `evaluate` take them."""
        from emolabel_config.schemes import scheme_from_labels

        given = dict(vars(self))
        scheme = chosen_scheme(self.scheme, given.pop("labels"))
        if (neutral := given.pop("neutral")) is not None:
            if scheme is None:
                raise EmoLabelError("--neutral names one of your own labels. List them with --labels.")
            scheme = scheme_from_labels(scheme.names, neutral=neutral)
        return given | {"scheme": scheme}
