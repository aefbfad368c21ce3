from pathlib import Path
from typing import Annotated

import typer

from emolabel_scripts.analysis_output import print_result
from emolabel_scripts.budget_options import Guessing, NamedVotes, RandomOption, TextsArgument
from emolabel_scripts.options import JsonOption
from emolabel_scripts.output import note, print_json, progress


def shares(
    texts: TextsArgument,
    reading: NamedVotes,
    by: Annotated[
        str | None, typer.Option("--by", metavar="COLUMN", help="A share for each of its groups. Dates go by month.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="FILE", help="Write the shares, and beside them a plot as .png."),
    ] = None,
    random: RandomOption = False,
    as_json: JsonOption = False,
    *,
    guessing: Guessing,
) -> None:
    """Estimate how common each label is in the whole corpus, with 95% intervals."""
    from emolabel_models.budget.shares import estimate_shares
    from emolabel_models.files import check_output
    from emolabel_models.tables import check_outputs, write_table

    check_outputs([output], [*reading.files, texts])
    if output:
        check_output(output.with_suffix(".png"), later=True)
    with progress("Estimating") as advance:
        result = estimate_shares(texts, reading.votes(), by=by, random=random, advance=advance, **vars(guessing))
        if output:
            write_table(result.table, output)
            result.plot().save(output.with_suffix(".png"))
    if as_json:
        print_json(result.to_dict())
    else:
        print_result(result)
    if output:
        note(f"Wrote the shares to {output}, and their plot to {output.with_suffix('.png')}.")
