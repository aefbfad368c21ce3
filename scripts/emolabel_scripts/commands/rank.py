from pathlib import Path
from typing import Annotated, Literal

import typer

from emolabel_scripts.analysis_options import Reading, SeedsOption
from emolabel_scripts.analysis_output import print_result
from emolabel_scripts.options import JsonOption
from emolabel_scripts.output import note, print_json, progress


def rank(
    reading: Reading,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help="Write a row for each annotator.")
    ] = None,
    seeds: SeedsOption = None,
    rule: Annotated[
        Literal["trust", "sentimentator"], typer.Option("--rule", help="sentimentator is the published rule.")
    ] = "trust",
    annotations: Annotated[
        Path | None, typer.Option("--annotations", metavar="FILE", help="Write each annotation's confidence.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Score and rank the annotators, and flag likely spammers."""
    from emolabel_models import rank_annotators
    from emolabel_models.tables import check_outputs, write_table

    check_outputs([output, annotations], [*reading.files, seeds])
    with progress("Ranking annotators"):
        ranks = rank_annotators(reading.votes(seeds=seeds), rule=rule)
        if output:
            write_table(ranks.annotators, output)
        if annotations:
            write_table(ranks.annotations, annotations)
    if as_json:
        print_json(ranks.to_dict())
    else:
        print_result(ranks)
    for path in filter(None, (output, annotations)):
        note(f"Wrote {path}.")
