from pathlib import Path
from typing import Annotated, Literal

import typer

from emolabel_config.errors import EmoLabelError
from emolabel_scripts.analysis_options import Reading, SeedsOption
from emolabel_scripts.analysis_output import print_result
from emolabel_scripts.options import JsonOption
from emolabel_scripts.output import note, print_json, progress


def consensus(
    reading: Reading,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="FILE", help="Write the data set: .csv, .tsv, .jsonl or .xlsx."),
    ] = None,
    seeds: SeedsOption = None,
    min_confidence: Annotated[
        float, typer.Option("--min-confidence", metavar="C", help="Leave out items below this confidence.")
    ] = 0,
    min_score: Annotated[
        float | None, typer.Option("--min-score", metavar="S", help="Ignore annotators who score below this.")
    ] = None,
    method: Annotated[
        Literal["biases", "trust", "majority"],
        typer.Option("--method", help="trust weighs votes by the annotator's score alone, and majority not at all."),
    ] = "biases",
    new_seeds: Annotated[
        Path | None,
        typer.Option("--new-seeds", metavar="FILE", help="Write the items that have earned a place among the seeds."),
    ] = None,
    translations: Annotated[
        Path | None,
        typer.Option("--translations", metavar="FILE", help="Aligned translations, to project the labels onto."),
    ] = None,
    by: Annotated[
        str | None, typer.Option("--by", metavar="COLUMN", help="The id that the translations share with the items.")
    ] = None,
    projected: Annotated[
        Path | None, typer.Option("--projected", metavar="FILE", help="Write the translations with their labels.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Make the finished data set: a label or levels for each item, with a confidence."""
    from emolabel_models import find_consensus, project_labels
    from emolabel_models.display import records
    from emolabel_models.phrases import counted
    from emolabel_models.tables import check_outputs, write_table

    if (translations is None) != (projected is None):
        raise EmoLabelError("Projecting takes both --translations FILE to read and --projected FILE to write.")
    check_outputs([output, new_seeds, projected], [*reading.files, seeds, translations])
    with progress("Finding the consensus"):
        result = find_consensus(
            reading.votes(seeds=seeds), min_confidence=min_confidence, min_score=min_score, method=method
        )
        tables = {output: result.items, new_seeds: result.new_seeds}
        if translations:
            tables[projected] = project_labels(result, translations, by)
        written = {path: table for path, table in tables.items() if path}
        for path, table in written.items():
            write_table(table, path)
    if as_json:
        print_json(result.to_dict() | {"data": None if output else records(result.items)})
    else:
        print_result(result, with_tables=output is None)
    for path, table in written.items():
        unlabelled = int(table["label"].isna().sum())
        note(
            f"Wrote {counted(len(table), 'row')} to {path}"
            + (f", {unlabelled:,} with no label." if unlabelled else ".")
        )
