from dataclasses import replace
from typing import Annotated

import typer

from emolabel_scripts.options import JsonOption
from emolabel_scripts.output import say
from emolabel_scripts.study_output import DryRunOption, StudyArgument, print_outcome, voice


def adjudicate(
    study: StudyArgument,
    adjudicator: Annotated[
        str | None,
        typer.Option("--by", metavar="ADDRESS", help="Who decides. By default the study's adjudicator, or else you."),
    ] = None,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Make a project of the disputed items, with their votes shown. Its decisions win in the consensus."""
    from emolabel_backend.studies.deals import adjudicate_study

    outcome = adjudicate_study(study, adjudicator, dry_run=dry_run, voice=voice())
    own = [project for project in outcome.projects if project.stage == "adjudication"]
    print_outcome(replace(outcome, projects=own), dry_run=dry_run, as_json=as_json, changes_only=True)
    for project in own:
        if not (project.added or as_json):
            say(f"{project.annotator} decides at {project.url}")
