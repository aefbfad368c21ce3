from pathlib import Path
from typing import Annotated

import typer

from emolabel_scripts.analysis_options import SeedsOption
from emolabel_scripts.analysis_output import print_result
from emolabel_scripts.budget_options import AnyVotes, Guessing
from emolabel_scripts.options import JsonOption
from emolabel_scripts.output import note, print_json, progress


def next(
    reading: AnyVotes,
    texts: Annotated[
        Path | None, typer.Option("--texts", metavar="FILE", help="The whole corpus, to pick unlabelled texts too.")
    ] = None,
    count: Annotated[int, typer.Option("--count", metavar="N", help="How many items to list.")] = 100,
    output: Annotated[Path | None, typer.Option("-o", "--output", metavar="FILE", help="Write the list.")] = None,
    random: Annotated[
        bool, typer.Option("--random", help="Draw the random sample that label and shares rest on.")
    ] = False,
    answer: Annotated[
        str | None,
        typer.Option("--answer", metavar="KIND", help="Before any votes: one, several, intensities or ratings."),
    ] = None,
    seeds: SeedsOption = None,
    as_json: JsonOption = False,
    *,
    guessing: Guessing,
) -> None:
    """List the items that most need an answer, most useful first."""
    from emolabel_models.budget.next_items import choose_next
    from emolabel_models.display import records
    from emolabel_models.phrases import counted
    from emolabel_models.tables import check_outputs, write_table

    check_outputs([output], [*reading.files, texts, seeds])
    with progress("Choosing") as advance:
        result = choose_next(
            reading.sources() or None,
            texts,
            count=count,
            random=random,
            seeds=seeds,
            answer=answer,
            advance=advance,
            **vars(guessing),
            **reading.options(),
        )
    if output:
        write_table(result.items, output)
    if as_json:
        print_json(result.to_dict() | {"data": None if output else records(result.items)})
    else:
        print_result(result, with_tables=output is None)
    if output:
        note(f"Wrote {counted(len(result.items), 'row')} to {output}.")
