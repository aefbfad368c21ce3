from emolabel_scripts.options import JsonOption
from emolabel_scripts.study_output import DryRunOption, StudyArgument, print_outcome, voice


def create(study: StudyArgument, dry_run: DryRunOption = False, as_json: JsonOption = False) -> None:
    """Make a study's projects and print each person's links. Run it again to finish or to extend it."""
    from emolabel_backend.studies.deals import create_study

    print_outcome(create_study(study, dry_run=dry_run, voice=voice()), dry_run=dry_run, as_json=as_json)
