from typing import Annotated

import typer

from emolabel_config.errors import EmoLabelError
from emolabel_scripts.options import LabelsOption, QuestionOption, SchemeOption, chosen_scheme, project_number


def config(
    scheme: SchemeOption = None,
    labels: LabelsOption = None,
    top: Annotated[
        int | None, typer.Option(metavar="K", min=1, help="The shortlist's length. Default: half the emotions.")
    ] = None,
    context: Annotated[bool, typer.Option("--context", help="Show each task's `context` field too.")] = False,
    project: Annotated[
        int | None,
        typer.Option(metavar="ID", parser=project_number, help="Put a shortlist into this project's own config."),
    ] = None,
    question: QuestionOption = None,
) -> None:
    """Print a labelling config to paste into a Label Studio project."""
    from emolabel_config.question import Question
    from emolabel_config.schemes import DEFAULT_SCHEME, get_scheme
    from emolabel_config.stored_configs import with_shortlist

    if project is None:
        asked = Question.for_scheme(chosen_scheme(scheme, labels) or get_scheme(DEFAULT_SCHEME), top)
        print(asked.render(context=context))
        return
    if scheme or labels or context:
        raise EmoLabelError("A project keeps its own labels and fields. Leave out --scheme, --labels and --context.")
    from emolabel_backend.label_studio.backends import asked_question
    from emolabel_backend.label_studio.gateway import Gateway

    gateway = Gateway.from_environment()
    own = gateway.project(project)
    print(with_shortlist(own.label_config, asked_question(gateway, own, question).control, top))
