from textwrap import shorten
from typing import Annotated

import typer

from emolabel_scripts.options import DEFAULT_BACKEND, BackendOption, JsonOption
from emolabel_scripts.output import note, print_json, say


def connect(
    project: Annotated[int, typer.Argument(metavar="PROJECT", help="The number after /projects/ in its address.")],
    backend: BackendOption = DEFAULT_BACKEND,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="A ranker for this project alone.")] = None,
    question: Annotated[
        str | None, typer.Option(metavar="NAME", help="The Choices control to predict, if there are several.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Attach the backend to an existing project, and check one prediction."""
    from emolabel_backend.label_studio.backends import attach_backend, hidden_predictions, try_prediction
    from emolabel_backend.label_studio.gateway import Gateway
    from emolabel_config.parsing import parse_config

    gateway = Gateway.from_environment()
    asked = parse_config(gateway.project(project).label_config, question)
    extra_params = {name: value for name, value in (("model", model), ("question", question)) if value}
    attached = attach_backend(gateway, project, backend, extra_params)
    data, prediction = try_prediction(gateway, attached) or (None, None)
    to_do = hidden_predictions(gateway.project(project), attached)
    if as_json:
        print_json({"project": project, "backend": attached["url"], "prediction": prediction, "to_do": to_do})
        return
    say(f"Project {project} is connected to {attached['url']}, which predicts `{asked.control}`.")
    if prediction is None:
        say("It has no tasks yet, so no prediction was tried.")
    else:
        ranked = (f"{entry['value']['choices'][0]} ({entry['score']:.2f})" for entry in prediction["result"])
        say(f"  {shorten(asked.text_of(data) or 'A task with no text', 100, placeholder='…')}")
        say(f"  → {', '.join(ranked) or 'no suggestion'}")
    if to_do:
        note(to_do)
    say(f"Label at {gateway.labelling_url(project)}")
