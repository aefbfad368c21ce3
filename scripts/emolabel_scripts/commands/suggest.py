from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from emolabel_config.errors import EmoLabelError
from emolabel_scripts.options import JsonOption
from emolabel_scripts.output import note, print_json, progress, say
from emolabel_scripts.ranker_options import (
    CoverageOption,
    Fitting,
    ModelOption,
    TopOption,
    TrainOption,
)
from emolabel_scripts.table_output import print_table

if TYPE_CHECKING:
    import pandas as pd

_ROWS_SHOWN = 20


def suggest(
    texts: Annotated[
        Path | None, typer.Argument(metavar="[TEXTS]", help="CSV, TSV, JSON Lines, xlsx or plain lines.")
    ] = None,
    text: Annotated[str | None, typer.Option("--text", help="Rank this one text, in place of a file.")] = None,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="FILE", help="Write the rows with their suggestions."),
    ] = None,
    model: ModelOption = "default",
    train: TrainOption = None,
    top: TopOption = None,
    coverage: CoverageOption = None,
    as_json: JsonOption = False,
    *,
    fitting: Fitting,
) -> None:
    """Rank the emotions of each text in a file, or of one text."""
    import emolabel_models
    from emolabel_config.schemes import MAX_LABELS
    from emolabel_models.encoders import language_notice
    from emolabel_models.tables import check_outputs, write_table

    if (texts is None) == (text is None):
        raise EmoLabelError('Give either a file of texts or --text "…".')
    if text is not None and not text.strip():
        raise EmoLabelError("The text is blank. Give --text something to rank.")
    check_outputs([output], [texts, train, *fitting.files])
    if text is not None and top is None and coverage is None and not output:
        top = MAX_LABELS  # One text has room for its whole ranking.
    with progress("Ranking") as advance:
        table = emolabel_models.suggest(
            texts or [text or ""],
            model=model,
            train=train,
            top=top,
            coverage=coverage,
            advance=advance,
            **fitting.keywords(),
        )
    for remark in table.attrs.get("notes", ()):
        note(remark)
    if unreadable := table.attrs["unreadable"]:
        note(
            f"No suggestions for {unreadable:,} of {len(table):,} texts that do not look like English. "
            f"{language_notice()}"
        )
    if output:
        write_table(table, output)
    if as_json:
        print_json(table.to_dict("records"))
    elif output:
        say(f"Wrote {len(table):,} rows to {output}.")
    elif text is None:
        _print_first_rows(table)
    elif not unreadable:
        ranked = zip(table.filter(regex="^suggestion_").iloc[0], table.filter(regex="^score_").iloc[0], strict=True)
        print_table(["label", "score"], ranked)


def _print_first_rows(table: pd.DataFrame) -> None:
    print_table(list(table.columns), table.head(_ROWS_SHOWN).itertuples(index=False))
    if len(table) > _ROWS_SHOWN:
        note(f"These are the first {_ROWS_SHOWN} of {len(table):,} rows. Write them all with -o OUT.csv.")
