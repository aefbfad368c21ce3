from typing import Annotated

import typer

from emolabel_scripts.options import LabelsOption, SchemeOption, chosen_scheme


def config(
    scheme: SchemeOption = None,
    labels: LabelsOption = None,
    top: Annotated[
        int | None, typer.Option(metavar="K", help="The shortlist's length. Default: half the emotions.")
    ] = None,
    context: Annotated[bool, typer.Option("--context", help="Show each task's `context` field too.")] = False,
) -> None:
    """Print a labelling config to paste into a Label Studio project."""
    from emolabel_config.building import build_config
    from emolabel_config.schemes import DEFAULT_SCHEME, get_scheme

    chosen = chosen_scheme(scheme, labels) or get_scheme(DEFAULT_SCHEME)
    print(build_config(chosen, slots=top, context=context))
