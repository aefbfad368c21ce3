from textwrap import shorten
from typing import Annotated

import typer

from emolabel_scripts.options import DEFAULT_BACKEND, BackendOption, JsonOption, ProjectArgument, QuestionOption
from emolabel_scripts.output import note, print_json, progress, say


def connect(
    project: ProjectArgument,
    backend: BackendOption = DEFAULT_BACKEND,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="A ranker for this project alone.")] = None,
    question: QuestionOption = None,
    as_json: JsonOption = False,
) -> None:
    """Attach the backend to an existing project, and check one prediction."""
    from emolabel_backend.label_studio.gateway import Gateway
    from emolabel_backend.studies.connect import connect_project

    gateway = Gateway.from_environment()
    with progress("Connecting") as advance:
        done = connect_project(gateway, project, backend, {"model": model, "question": question}, advance)
    for remark in done.notes:
        note(remark)
    if as_json:
        fields = ("backend", "prediction", "annotations", "to_do", "notes")
        print_json({"project": project} | {field: getattr(done, field) for field in fields})
        return
    asked = done.question
    say(f"Project {project} is connected to {done.backend}, which predicts `{asked.control}`.")
    if done.prediction is None:
        say("It has no tasks yet, so no prediction was tried.")
    else:
        answers = asked.decode_turns(done.prediction["result"]).values() if asked.has_turns else ()
        whole = asked.decode(done.prediction["result"])
        labels = [label for each in answers or [whole] for label in each.shown or each.labels]
        missing = "A text given by address" if asked.source.is_url else "A task with no text"
        say(f"  {shorten(done.text or missing, 100, placeholder='…')}")
        say(f"  → {', '.join(labels) or 'no suggestion'}")
    if done.annotations:
        say(f"The backend has the project's {done.annotations:,} annotations to learn from.")
    if not asked.slots and asked.takes_predictions and asked.tag == "choices" and not asked.has_turns:
        say(f"The first label comes pre-selected. For a shortlist in its place: emolabel config --project {project}")
    if done.to_do:
        note(done.to_do)
    say(f"Label at {gateway.labelling_url(project)}")
