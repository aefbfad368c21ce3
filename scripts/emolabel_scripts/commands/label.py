from pathlib import Path
from typing import Annotated

import typer

from emolabel_scripts.analysis_options import SeedsOption
from emolabel_scripts.analysis_output import print_result
from emolabel_scripts.budget_options import Guessing, NamedVotes, RandomOption, TextsArgument
from emolabel_scripts.options import JsonOption
from emolabel_scripts.output import note, print_json, progress


def label(
    texts: TextsArgument,
    reading: NamedVotes,
    max_error: Annotated[
        float,
        typer.Option("--max-error", metavar="0.05", help="How often the model's labels may differ from people's."),
    ] = 0.05,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help="Write every text with its label.")
    ] = None,
    random: RandomOption = False,
    seeds: SeedsOption = None,
    as_json: JsonOption = False,
    *,
    guessing: Guessing,
) -> None:
    """Let the model label the texts that it is sure of, within a promised error."""
    from emolabel_models.budget.machine_labels import label_texts
    from emolabel_models.display import records
    from emolabel_models.phrases import counted
    from emolabel_models.tables import check_outputs, write_table

    check_outputs([output], [*reading.files, texts, seeds])
    with progress("Labelling") as advance:
        votes = reading.votes(seeds=seeds)
        result = label_texts(texts, votes, max_error=max_error, random=random, advance=advance, **vars(guessing))
        if output:
            write_table(result.texts, output)
    if as_json:
        print_json(result.to_dict() | {"data": None if output else records(result.texts)})
    else:
        print_result(result)
    if output or not as_json:
        note(f"Wrote {counted(len(result.texts), 'row')} to {output}." if output else "Add -o FILE for the labels.")
