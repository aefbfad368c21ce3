from typing import Annotated

import typer

from emolabel_config.errors import EmoLabelError
from emolabel_scripts.options import JsonOption
from emolabel_scripts.study_output import DryRunOption, StudyArgument, print_outcome, voice


def redeal(
    study: StudyArgument,
    leaving: Annotated[
        list[str] | None,
        typer.Option("--from", metavar="PERSON", help="Hand this person's unfinished items to others."),
    ] = None,
    disputed: Annotated[
        bool, typer.Option("--disputed", help="Buy one more label where the consensus is weak.")
    ] = False,
    short: Annotated[
        bool, typer.Option("--short", help="Buy one more label where a skip or flagged work left too few.")
    ] = False,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Deal items again, after a drop-out or a dispute, never to someone who has seen them."""
    from emolabel_backend.studies.deals import redeal_study

    if not (leaving or disputed or short):
        raise EmoLabelError("Say what to deal again: --from PERSON for a drop-out, --disputed or --short.")
    outcome = redeal_study(study, leaving or (), disputed=disputed, short=short, dry_run=dry_run, voice=voice())
    print_outcome(outcome, dry_run=dry_run, as_json=as_json, changes_only=True)
