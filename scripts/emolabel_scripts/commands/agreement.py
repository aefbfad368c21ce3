from typing import Annotated

import typer

from emolabel_scripts.analysis_options import GoldOption, Reading
from emolabel_scripts.analysis_output import print_result
from emolabel_scripts.options import JsonOption
from emolabel_scripts.output import print_json, progress


def agreement(
    reading: Reading,
    gold: GoldOption = None,
    pairs: Annotated[
        int, typer.Option("--pairs", metavar="N", min=0, help="Pair up the N annotators with most votes.")
    ] = 100,
    as_json: JsonOption = False,
) -> None:
    """Measure how far annotators agree: alpha, kappa and AC1, with intervals."""
    from emolabel_models import measure_agreement

    with progress("Measuring agreement"):
        result = measure_agreement(reading.votes(gold=gold), pairs=pairs)
    if as_json:
        print_json(result.to_dict())
    else:
        print_result(result)
