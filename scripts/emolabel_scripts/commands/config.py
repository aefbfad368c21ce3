from typing import Annotated

import typer

from emolabel_config.errors import EmoLabelError
from emolabel_scripts.options import LabelsOption, QuestionOption, SchemeOption, chosen_scheme, project_number
from emolabel_scripts.output import note, say


def config(
    scheme: SchemeOption = None,
    labels: LabelsOption = None,
    top: Annotated[
        int | None, typer.Option(metavar="K", min=1, help="The shortlist's length. Default: half the emotions.")
    ] = None,
    context: Annotated[bool, typer.Option("--context", help="Show each task's `context` field too.")] = False,
    project: Annotated[
        int | None,
        typer.Option(
            metavar="ID",
            parser=project_number,
            help="Put a shortlist into this project's config, or renew the one it has.",
        ),
    ] = None,
    question: QuestionOption = None,
    save: Annotated[
        bool, typer.Option("--save", help="Store the config in the project, and show its predictions as shortlists.")
    ] = False,
) -> None:
    """Print a labelling config to paste into a Label Studio project."""
    from emolabel_config.question import Question
    from emolabel_config.schemes import DEFAULT_SCHEME, get_scheme

    if project is None:
        if save:
            raise EmoLabelError("--save needs a project to store the config in. Name one with --project.")
        asked = Question.for_scheme(chosen_scheme(scheme, labels) or get_scheme(DEFAULT_SCHEME), top)
        print(asked.render(context=context))
        return
    if scheme or labels or context:
        raise EmoLabelError("A project keeps its own labels and fields. Leave out --scheme, --labels and --context.")
    import orjson

    from emolabel_backend.label_studio.backends import asked_question
    from emolabel_backend.label_studio.gateway import Gateway
    from emolabel_config.stored_configs import shortlist_copies, with_shortlist

    gateway = Gateway.from_environment()
    own = gateway.project(project)
    control = asked_question(gateway, own, question).control
    xml = with_shortlist(own.label_config, control, top)
    if not save:
        print(xml)
        if gateway.counts(project).predictions:
            note(
                "Pasting does not change the project's stored predictions. If they pre-select a label today, "
                "run this again with --save, which shows them as shortlists."
            )
        return
    # Raw, as the copies must keep every key that another model put into its results.
    predictions = gateway.request("GET", "/api/predictions/", params={"project": project})
    copies = list(shortlist_copies(Question.parse(xml, control), predictions, own.model_version))
    gateway.update_project(project, label_config=xml)
    say(f"Saved the config of project {project}.")
    if copies:
        gateway.import_predictions(project, list(map(orjson.dumps, copies)))
        say(f"Predictions that now show as a shortlist: {len(copies)}. The originals are kept.")
