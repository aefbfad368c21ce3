from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from emolabel_config.errors import EmoLabelError
from emolabel_scripts.options import JsonOption
from emolabel_scripts.output import note, print_json, progress, say
from emolabel_scripts.ranker_options import (
    MODEL_HELP,
    CoverageOption,
    Fitting,
    LabelledArgument,
    TopOption,
)
from emolabel_scripts.table_output import print_table

if TYPE_CHECKING:
    import pandas as pd

    from emolabel_models.evaluation.results import Evaluation

_WIDEST_MATRIX = 10
_FILE_SUFFIXES = (".csv", ".html", ".json", ".png", ".xlsx")


def evaluate(
    labelled: LabelledArgument,
    models: Annotated[
        list[str] | None,
        typer.Option("--model", metavar="NAME|FOLDER", help=f"Repeat to compare: {MODEL_HELP}"),
    ] = None,
    train: Annotated[
        Path | None,
        typer.Option("--train", metavar="FILE", help="Learn from these labelled texts, in place of cross-validation."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FOLDER", help="Write the tables and plots here.")
    ] = None,
    top: TopOption = None,
    coverage: CoverageOption = None,
    as_json: JsonOption = False,
    *,
    fitting: Fitting,
) -> None:
    """Compare rankers on your own labelled texts."""
    import emolabel_models
    from emolabel_models.encoders import language_notice
    from emolabel_models.evaluation.results import TABLE_NAMES
    from emolabel_models.files import check_output
    from emolabel_models.tables import check_outputs

    if output and (output.is_file() or output.suffix.lower() in _FILE_SUFFIXES):
        raise EmoLabelError(f"{output} names a file. Name a folder, since there are several tables and plots.")
    check_outputs([output / f"{name}.csv" for name in TABLE_NAMES if output], [labelled, train, *fitting.files])
    for plot in [output / f"{name}.png" for name in TABLE_NAMES if output]:
        check_output(plot, later=True)
    with progress("Evaluating") as advance:
        result = emolabel_models.evaluate(
            labelled,
            models or "default",
            train=train,
            top=top,
            coverage=coverage,
            advance=advance,
            **fitting.keywords(),
        )
    if unreadable := result.summary["unreadable"].max():
        note(f"{unreadable:,} of {result.texts:,} texts do not look like English, and went unread. {language_notice()}")
    if output:
        result.save(output)
    if as_json:
        print_json(vars(result) | {name: getattr(result, name).to_dict("records") for name in TABLE_NAMES})
        return
    for model in dict.fromkeys(models or ["default"]):
        _print_model(result, model)
    _print_comparison(result)
    say(f"The tables and plots are in {output}." if output else "Add -o FOLDER for plots and CSV files.")


def _print_model(result: Evaluation, model: str) -> None:
    table = result.by_label[result.by_label["model"] == model]
    if result.answer != "one":
        _print_figures(table.drop(columns="model"), f"{model}: by emotion")
        return
    shortlist, first = (table[table["scoring"] == scoring] for scoring in ("shortlist", "top-1"))
    figures = [shortlist[column] for column in ("label", "texts", "precision", "recall", "f1")]
    print_table(
        ["label", "texts", "precision", "recall", "F1", "top-1 F1"],
        zip(*figures, first["f1"], strict=True),
        f"{model}: by label, where any of the first {result.shortlist_length} counts",
    )
    _print_confusion(result.confusion[result.confusion["model"] == model].drop(columns="model"), model)


def _print_confusion(cells: pd.DataFrame, model: str) -> None:
    rows = [(gold, *texts) for gold, texts in cells.groupby("gold", sort=False)["texts"]]
    if len(rows) <= _WIDEST_MATRIX:
        print_table(["gold", *cells["gold"].unique()], rows, f"{model}: gold labels by first label")
    else:
        commonest = cells.query("gold != first and texts > 0").nlargest(_WIDEST_MATRIX, "texts")
        print_table(list(cells.columns), commonest.itertuples(index=False), f"{model}: the commonest confusions")


def _print_comparison(result: Evaluation) -> None:
    misses, curve = result.misses, result.learning_curve
    misses = misses.assign(cell=_with_intervals(misses, "emotion_"))
    _print_by_model(misses, "length", "Emotion misses at each length (95% interval)")
    points = [f"{one:.2f} / {share:.1%}" for one, share in curve[[result.headline, "emotion_misses"]].to_numpy()]
    title = f"Learning curve: {_heading(result.headline)} / emotion misses"
    _print_by_model(curve.assign(cell=points), "labels", title)
    summary = result.summary.drop(columns=["low", "high", "emotion_low", "emotion_high", "unreadable"])
    shares = {f"{kind}misses": _with_intervals(result.summary, kind) for kind in ("", "emotion_")}
    _print_figures(summary.dropna(axis="columns").assign(**shares), "Summary")
    for sentence in result.sentences():
        say(sentence)


def _heading(column: str) -> str:
    return column.replace("_f1", "-F1").replace("f1", "F1").replace("_", " ").replace("pearson", "Pearson")


def _print_figures(table: pd.DataFrame, title: str) -> None:
    print_table(list(map(_heading, table.columns)), table.itertuples(index=False), title)


def _with_intervals(table: pd.DataFrame, kind: str) -> list[str]:
    shares = table[[f"{kind}misses", f"{kind}low", f"{kind}high"]].itertuples(index=False)
    return [f"{share:.1%} ({100 * low:.1f}–{100 * high:.1f})" if share >= 0 else "–" for share, low, high in shares]


def _print_by_model(table: pd.DataFrame, rows: str, title: str) -> None:
    wide = table.pivot(index=rows, columns="model", values="cell")[table["model"].unique()]
    print_table([rows, *wide.columns], wide.itertuples(), title)
